package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/engine/external"
	"github.com/simbench/simbench/engine/override"
	"github.com/simbench/simbench/engine/replay"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
)

// peerJob runs the user's Isaac Lab or mjwarp-testspeed, and reads its result back.
type peerJob struct {
	spec             presets.Spec
	backend, program string
}

func planPeer(spec presets.Spec, backend string) (j peerJob, err error) {
	j = peerJob{spec: spec, backend: backend}
	switch {
	case spec.HasTaskFolder():
		err = errors.New("it cannot run a task's folder")
	case spec.Workflow != presets.Testspeed:
		j.program, err = external.FindIsaacLab(spec.IsaacLab)
	case backend == presets.MuJoCoWarp:
		j.program, err = external.FindMJWarp()
	default:
		err = fmt.Errorf("it has no testspeed, which only %s does", presets.MuJoCoWarp)
	}
	if err != nil {
		return j, fmt.Errorf("%s is another simulator: %w; %s", backend, err, presets.BuiltinHint())
	}
	if _, err = j.args(""); err == nil && spec.Model != "" {
		_, err = os.Stat(spec.Model)
	}
	return j, err
}

func (j peerJob) args(folder string) ([]string, error) {
	if j.spec.Workflow == presets.Testspeed {
		return external.MJWarpArgs(j.spec)
	}
	return external.IsaacLabArgs(j.spec, folder)
}

func (j peerJob) folders() []string { return outputFolder(j.spec) }

func (j peerJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	result := &Result{}
	files, err := inScratchFolder(j.spec.OutputPath, func(folder string) (err error) {
		if err = j.runInto(ctx, folder, events); err != nil {
			return err
		}
		if result.Peer, err = loadOne(folder); err == nil && j.spec.Format == "json" {
			result.peerJSON, err = os.ReadFile(result.Peer.File)
		}
		return err
	})
	if result.Files = files; result.Peer == nil {
		return nil, err
	}
	return result, errors.Join(err, faultOf(result.Peer))
}

func (j peerJob) runInto(ctx context.Context, folder string, events *mailbox) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	args, err := j.args(folder)
	if err != nil {
		return err
	}
	j.announceGPU(events)
	start, stopLive := time.Now(), func() {}
	var printedJSON string
	events.post(Delegating)
	err = external.Process{
		Path: j.program, Args: append([]string{j.program}, args...), Env: []string{"PYTHONUNBUFFERED=1"},
		OnStart: func(group int) {
			stopLive = profiles.NewGroupMonitor(group).Every(livePause, func(sample profiles.Sample) { events.post(liveOf(sample)) })
		},
		OnLine: func(stream external.Stream, line string) bool {
			if events.post(Log(line)); stream == external.Stdout && strings.HasPrefix(line, "{") {
				printedJSON = line
			}
			return true
		},
	}.Run(ctx)
	stopLive()
	if err != nil || j.spec.Workflow != presets.Testspeed {
		return err
	}
	if printedJSON == "" {
		return errors.New("mjwarp-testspeed printed no result")
	}
	return output.SavePeerTestspeed(output.NewStem(folder, "benchmark_testspeed", j.spec.Model, start), printedJSON, j.testspeedIdentity(start))
}

// announceGPU asks CUDA which card the peer will use. That makes no context on it.
func (j peerJob) announceGPU(events *mailbox) {
	ordinal, err := device.GPUOrdinal(j.spec.Device)
	if gpus, _ := device.GPUs(); err == nil && ordinal < len(gpus) {
		events.post(Opened{Device: fmt.Sprint("cuda:", ordinal), Hardware: gpus[ordinal].Name})
	}
}

// testspeedIdentity says what mjwarp-testspeed was asked to do, which its output does not.
func (j peerJob) testspeedIdentity(start time.Time) output.Extra {
	// It may take models, overrides and replays that we refuse, which are then known as they were typed.
	extra, spec := output.Extra{}, j.spec
	solver, overrides, replayHash := "", spec.ModelOverrides, spec.Replay
	if model, err := mjcf.Compile(spec.Model); err == nil {
		extra.Set("model_hash", model.Hash)
		if (len(model.Keyframes) == 0 || spec.Keyframe < 0) && spec.Replay == "" {
			spec.NoiseStd = 0 // it adds none without a keyframe or a replay
		}
		written := model.Option
		foreign := slices.DeleteFunc(slices.Clone(overrides), func(text string) bool { return override.Apply(&model.Option, text) == nil })
		solver, overrides = solverName(model.Option), append(override.Changes(written, model.Option), foreign...)
		if controls, err := replay.Load(spec.Replay, model); err == nil {
			replayHash = controls.Hash
		}
	}
	testspeedWork(extra, spec, solver, overrides, replayHash)
	extra.SetAll(map[string]any{
		"command": j.spec.RecordedCommand(), "physics_backend": j.backend, "model": spec.Model, "nworld": spec.Size(),
		"start_time_utc": start.UTC().Format(time.RFC3339Nano), "peer_flags": cmp.Or(strings.Join(spec.PeerFlags, " "), "none"),
	})
	if spec.Function == presets.RenderFunction {
		renderingOf(j.backend, renderConfig(spec)).Describe(extra)
	}
	if j.spec.Device != "" {
		extra.Set("device", j.spec.Device)
	}
	return extra
}
