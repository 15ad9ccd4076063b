package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simbench/simbench/cudasim/assets"
	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/engine/stopwatch"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

func (j microJob) assetConfig() assets.SceneConfig {
	kinds := map[string]assets.Kind{presets.Articulation: assets.Articulation, presets.RigidObject: assets.RigidObject, presets.Collection: assets.Collection}
	return assets.SceneConfig{
		Kind: kinds[j.spec.Component], Worlds: j.spec.Size(), Bodies: j.Bodies, Joints: j.Joints, Solver: solverOf(j.backend), SkipShapeChecks: j.spec.NoShapeChecks,
	}
}

func (j microJob) checkAsset() error {
	if j.spec.Mode != presets.All && len(j.writerCases(nil)) == 0 {
		return fmt.Errorf("--mode %s: no writer of %s takes two selectors", j.spec.Mode, j.spec.Component)
	}
	return j.assetConfig().Check()
}

// indexKernelShares are the percentages of the environments that the index kernel is timed with.
func (j microJob) indexKernelShares() []int {
	if j.spec.Component != presets.Articulation || j.spec.Size() < 2 || j.Joints < 2 {
		return nil
	}
	return []int{5, 95, 100}
}

func (r *microRun) timeAsset(ctx context.Context) (err error) {
	scene, err := assets.NewScene(ctx, r.device, r.assetConfig())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scene.Close()) }()
	defer r.measuring(scene.Sim.Worlds)()
	r.describeAsset()

	methods, properties := slices.Concat(r.writerCases(scene.Asset), r.finderCases(scene.Asset)), r.propertyCases(scene.Asset)
	r.planned = len(methods) + len(indexWidths)*len(r.indexKernelShares()) + len(properties) + 1
	if err := r.timeCases(ctx, scene.Asset, methods); err != nil {
		return err
	}
	for _, percent := range r.indexKernelShares() {
		if err := r.timeIndexKernel(ctx, percent); err != nil {
			return err
		}
	}
	if err := r.timeCases(ctx, scene.Asset, properties); err != nil {
		return err
	}
	if err := r.timeObserver(ctx, "", 1); err != nil {
		return err
	}
	if err := scene.Validate(); err != nil {
		return invalid(err)
	}
	r.noteValidation("", "Validated Instances", float64(r.spec.Size()), "count")
	return nil
}

func (j microJob) rehearseAsset(ctx context.Context, d *device.Device) (err error) {
	scene, err := assets.NewScene(ctx, d, j.assetConfig())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scene.Close()) }()
	for _, method := range assets.Methods(j.assetConfig().Kind) {
		scope := d.NewScope()
		device.Alloc[int64](scope, j.spec.Size()) // the widest selector
		newInputs(scope, scene.Asset, method, j.spec.Size())
		if err := scope.Close(); err != nil {
			return err
		}
	}
	if len(j.indexKernelShares()) == 0 {
		return nil
	}
	kernel, err := assets.NewIndexKernel(ctx, d, j.spec.Size(), j.Joints, j.spec.Size())
	if err != nil {
		return err
	}
	return kernel.Close()
}

// describeAsset notes Isaac Lab's entries, in its order.
func (r *microRun) describeAsset() {
	note := r.result.Note
	note("num_iterations", r.Samples)
	note("warmup_steps", r.Warmup)
	note("num_instances", r.spec.Size())
	note("num_bodies", r.Bodies)
	note("num_joints", r.Joints)
	note("device", r.device.Info.Name)
	note("physics_variant", r.backend)
	note("simbench.shape_checks", map[bool]string{false: "on", true: "off"}[r.spec.NoShapeChecks])
}

func (r *microRun) timeCases(ctx context.Context, asset *assets.Asset, cases []assetCase) error {
	const trialCalls = 1
	for _, c := range cases {
		scope := r.device.NewScope()
		operation, err := c.build(scope)
		if err == nil {
			err = r.time(ctx, c.phase, c.name, trialCalls+r.Warmup, operation)
		}
		// The asset's own wait also reports an index that was out of range.
		if err = errors.Join(err, asset.Wait(), scope.Close()); err != nil {
			return fmt.Errorf("%s.%s: %w", c.phase, c.name, err)
		}
	}
	return nil
}

var indexWidths = []string{"int32", "int64"}

// timeIndexKernel times launches back to back, by the device's clock. The widths take turns to go first.
func (r *microRun) timeIndexKernel(ctx context.Context, percent int) (err error) {
	kernel, err := assets.NewIndexKernel(ctx, r.device, r.spec.Size(), r.Joints, shareOf(r.spec.Size(), percent))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, kernel.Close()) }()
	r.events.post(Measuring) // it may have compiled
	if err := kernel.Check(); err != nil {
		return invalid(err)
	}
	phase := fmt.Sprintf("%s%dpct", output.IndexKernelPhase, percent)
	r.progress.operate(phase, r.timed, r.planned, r.spec.Rounds)
	var launches [2][]device.Call
	for width, call := range []device.Call{kernel.Int32, kernel.Int64} {
		launches[width] = slices.Repeat([]device.Call{call}, max(r.Warmup, r.Samples))
		if _, err := r.device.Time(launches[width][:r.Warmup]...); err != nil {
			return err
		}
	}
	var samples [2][]float64
	for round := range r.spec.Rounds {
		for _, width := range []int{round % 2, 1 - round%2} {
			elapsed, err := r.device.Time(launches[width][:r.Samples]...)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			samples[width] = append(samples[width], elapsed.Seconds()/float64(r.Samples))
		}
		r.progress.add(0)
	}
	for width, name := range indexWidths {
		r.keep(output.Timing{Phase: phase, Name: name, Completion: stopwatch.Summarise(samples[width])})
	}
	timed := r.result.Phase(phase)
	narrow, wide := timed.Timings[0].Completion.Mean, timed.Timings[1].Completion.Mean
	timed.Values = []output.Value{
		{Name: "absolute_delta", Value: 1e6 * math.Abs(wide-narrow), Unit: "us"}, {Name: "percentage_delta", Value: 100 * (wide - narrow) / narrow, Unit: "%"},
	}
	return nil
}
