package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/engine/external"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/disk"
)

// Health grades a finding.
type Health string

// The grades. Absent is for what simbench can do without.
const (
	Good    Health = "ok"
	Absent  Health = "none"
	Warning Health = "warning"
	Broken  Health = "FAILED"
)

// Finding is one line of Doctor's report.
type Finding struct {
	Subject string
	Health  Health
	Text    string
}

// finding is good with the text, or else has the bad health and the error.
func finding(subject, text string, bad Health, err error) Finding {
	if err != nil {
		return Finding{subject, bad, err.Error()}
	}
	return Finding{subject, Good, text}
}

// Doctor checks what a run needs, and what would spoil one now.
func Doctor(ctx context.Context) []Finding {
	host := profiles.Describe(nil)
	gpus, err := device.GPUs()
	findings := []Finding{finding("driver", "", Absent, err)}
	// Conditions come first, while this process is idle and has no context.
	cpuWatch := profiles.NewWatch(nil, 0)
	time.Sleep(500 * time.Millisecond)
	findings = append(findings, conditionsFinding("host", fmt.Sprintf("%s, %d CPUs, otherwise idle", host.CPU, host.LogicalCPUs), hostWarnings(host, cpuWatch)))
	for _, gpu := range gpus {
		card := profiles.FindGPU(gpu.UUID)
		findings[0].Text = strings.TrimPrefix(fmt.Sprintf("%s, for CUDA %s", profiles.Describe(card).Driver, cudaVersion(gpu)), ", ")
		findings = append(findings, gpuConditions(gpu, card))
	}
	for _, gpu := range gpus {
		if device.Faulted() {
			findings = append(findings, Finding{"NVRTC", Warning, "not tried, since this process has had a GPU fault; its runs use fresh processes"})
			break
		}
		findings = append(findings, tryDevice(ctx, fmt.Sprint("cuda:", gpu.Ordinal), "NVRTC", Broken))
	}
	if len(gpus) > 0 {
		path, err := device.CheckBLAS(gpus[0].CUDAVersion / 1000)
		findings = append(findings, finding("cuBLAS", path, Warning, err))
	}
	// The C++ compiler is needed only where there is no GPU.
	findings = append(findings, tryDevice(ctx, "cpu", "C++ compiler", map[bool]Health{true: Broken, false: Warning}[len(gpus) == 0]), checkCache())
	isaacLab, err := external.FindIsaacLab("")
	findings = append(findings, finding("Isaac Lab", isaacLab, Absent, err))
	mjwarp, err := external.FindMJWarp()
	return append(findings, finding("MuJoCo Warp", mjwarp, Absent, err))
}

func conditionsFinding(subject, good string, warnings []string) Finding {
	if len(warnings) > 0 {
		return Finding{subject, Warning, strings.Join(warnings, "; ")}
	}
	return Finding{subject, Good, good}
}

func hostWarnings(host profiles.Provenance, watch *profiles.Watch) []string {
	warnings := watch.Conditions().Warnings()
	if host.Governor != "" && host.Governor != "performance" {
		warnings = append(warnings, fmt.Sprintf("the CPU governor is %s; performance gives steadier launch times", host.Governor))
	}
	return warnings
}

func gpuConditions(gpu device.GPU, card *profiles.GPU) Finding {
	subject := fmt.Sprint("cuda:", gpu.Ordinal)
	if card == nil {
		return Finding{subject, Warning, gpu.Name + ": NVML gives no readings, so load and other users cannot be seen"}
	}
	warnings := profiles.NewWatch(card, ownContexts(gpu.UUID)).Conditions().Warnings()
	const busyPercent = 10
	if load := profiles.NewMonitor(card).Sample().GPUPercent.Value; load >= busyPercent {
		warnings = append(warnings, fmt.Sprintf("the GPU is already %.0f%% busy", load))
	}
	return conditionsFinding(subject, gpu.Name+", with no other users and no throttling", warnings)
}

// tryDevice compiles and steps the smallest task, in a scratch cache so that the compiler must work.
func tryDevice(ctx context.Context, name, subject string, bad Health) Finding {
	var compiler string
	err := disk.InScratch("", func(cache string) (err error) {
		d, err := device.Open(name, device.Options{CacheDir: cache})
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.Close()) }()
		compiler = d.Compiler()
		env, err := tasks.New(ctx, d, tasks.All()[0], tasks.Config{Envs: 1})
		if err != nil {
			return err
		}
		return errors.Join(env.Reset(), env.Step(), env.Close())
	})
	return finding(subject, fmt.Sprintf("%s compiled a task, and %s ran it", compiler, name), bad, err)
}

func checkCache() Finding {
	dir, err := device.OpenCache("")
	if err == nil {
		err = output.PrepareFolder(dir)
	}
	entries, _ := os.ReadDir(dir)
	var bytes int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return finding("kernel cache", fmt.Sprintf("%s: %d entries, %s", dir, len(entries), humanize.Bytes(uint64(bytes))), Warning, err)
}
