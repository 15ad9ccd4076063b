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
		OnLine: func(stream external.Stream, line string) {
			if events.post(Log(line)); stream == external.Stdout && strings.HasPrefix(line, "{") {
				printedJSON = line
			}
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
	extra, noise := output.Extra{}, j.spec.NoiseStd
	// It may run models that we refuse, which then have no hash.
	if model, err := mjcf.Compile(j.spec.Model); err == nil {
		extra.Set("model_hash", model.Hash)
		replays := j.spec.Replay != ""
		if (len(model.Keyframes) == 0 || j.spec.Keyframe < 0) && !replays {
			noise = 0 // it adds none without a keyframe or a replay
		}
	}
	// Capacities are left out: they change no work, and the built-in engine has none.
	flags := slices.DeleteFunc(slices.Clone(j.spec.PeerFlags), func(flag string) bool {
		return strings.HasPrefix(flag, "--nconmax") || strings.HasPrefix(flag, "--njmax")
	})
	extra.SetAll(map[string]any{
		"command": j.spec.RecordedCommand(), "physics_backend": j.backend, "model": j.spec.Model, "nworld": j.spec.Size(), "start_time_utc": start.UTC().Format(time.RFC3339Nano),
		"keyframe": j.spec.Keyframe, "noise_std": noise, "noise_rate": j.spec.NoiseRate, "peer_flags": cmp.Or(strings.Join(flags, " "), "none"),
	})
	if j.spec.Device != "" {
		extra.Set("device", j.spec.Device)
	}
	return extra
}
