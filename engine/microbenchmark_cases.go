package engine

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/simbench/simbench/cudasim/assets"
	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/engine/stopwatch"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// assetCase is an operation on an asset. Its device memory lasts only while it is timed.
type assetCase struct {
	phase, name string
	build       func(*device.Scope) (stopwatch.Operation, error)
}

func plainCase(phase, name string, prepare, call func() error) assetCase {
	return assetCase{phase, name, func(*device.Scope) (stopwatch.Operation, error) {
		return stopwatch.Operation{Prepare: prepare, Call: call}, nil
	}}
}

// writerCases has each writer in each of the chosen modes that applies to it.
func (j microJob) writerCases(asset *assets.Asset) (cases []assetCase) {
	for _, mode := range j.spec.Modes() {
		for _, method := range assets.Methods(j.assetConfig().Kind) {
			name := method.Name
			if mode.Envs == presets.Mask {
				name += "_mask"
			}
			if (method.Mask || mode.Envs != presets.Mask) && (method.Also != assets.None || mode.Envs == mode.Items) {
				cases = append(cases, assetCase{mode.Name, name, func(scope *device.Scope) (stopwatch.Operation, error) {
					return writing(scope, asset, method, mode, j.spec.Size())
				}})
			}
		}
	}
	return cases
}

// shareOf is a percentage of the environments, and at least one.
func shareOf(envs, percent int) int { return max(1, envs*percent/100) }

// writing calls a writer with fresh inputs each time. Every run draws the same ones.
func writing(scope *device.Scope, asset *assets.Asset, method assets.Method, mode presets.Mode, envs int) (stopwatch.Operation, error) {
	random := rand.New(rand.NewPCG(0, 0))
	chosen := assets.Ascending(envs)
	if mode.Percent > 0 {
		chosen = slices.Sorted(slices.Values(random.Perm(envs)[:shareOf(envs, mode.Percent)]))
	}
	worlds, err := newSelector(scope, mode.Envs, chosen, envs)
	var entries assets.Selector
	if method.Also != assets.None && err == nil {
		count := asset.Count(method.Also)
		entries, err = newSelector(scope, mode.Items, assets.Ascending(count), count)
	}
	rows := len(chosen)
	if mode.Envs == presets.Mask {
		rows = envs
	}
	// Drawing numbers for each call would take far longer than the run, so an input slides along a pool of rows.
	const spareRows = 16
	inputs, pools := newInputs(scope, asset, method, rows), make([][]float32, len(method.Inputs))
	for i := 0; i < len(inputs) && scope.Err() == nil; i++ {
		pools[i] = method.Inputs[i].Sample(random, (rows+spareRows)*(inputs[i].Data.Len()/rows))
	}
	firstRow := 0
	return stopwatch.Operation{
		Prepare: func() (err error) {
			firstRow = (firstRow + 1) % spareRows
			for i, input := range inputs {
				size := input.Data.Len()
				err = errors.Join(err, input.Data.Write(0, pools[i][firstRow*size/rows:][:size]))
			}
			return err
		},
		Call: func() error { return asset.Submit(method.Name, worlds, entries, inputs...) },
	}, errors.Join(err, scope.Err())
}

func newInputs(scope *device.Scope, asset *assets.Asset, method assets.Method, rows int) (inputs []assets.Tensor) {
	for _, input := range method.Inputs {
		shape, size := asset.InputShape(input, rows), rows
		for _, length := range shape[1:] {
			size *= length
		}
		inputs = append(inputs, assets.Tensor{Data: device.Alloc[float32](scope, size), Shape: shape})
	}
	return inputs
}

// newSelector selects some indices, of count.
func newSelector(scope *device.Scope, form presets.Selector, indices []int, count int) (assets.Selector, error) {
	switch form {
	case presets.Int32:
		return assets.Int32s(assets.UploadIndices[int32](scope, indices)), scope.Err()
	case presets.Int64:
		return assets.Int64s(assets.UploadIndices[int64](scope, indices)), scope.Err()
	case presets.Mask:
		mask := make([]bool, count)
		for _, index := range indices {
			mask[index] = true
		}
		buffer := device.Upload(scope, mask)
		return assets.Mask(buffer), scope.Err()
	default:
		return assets.List(indices), nil
	}
}

// finderCases resolve a pattern that matches every name: to host lists, and to a device selector
// with its cache empty and full.
func (j microJob) finderCases(asset *assets.Asset) (cases []assetCase) {
	if j.spec.Component != presets.Articulation {
		return nil
	}
	const pattern = ".*"
	forget := func() error { asset.ForgetSelectors(); return nil }
	for _, finder := range []struct {
		name string
		axis assets.Axis
	}{{"find_bodies_", assets.Bodies}, {"find_joints_", assets.Joints}} {
		toLists := func() error { _, err := asset.Find(finder.axis, pattern); return err }
		toDevice := func() error { _, err := asset.Select(finder.axis, pattern); return err }
		add := func(phase string, prepare, call func() error) {
			cases = append(cases, plainCase(phase, finder.name+phase, prepare, call))
		}
		add("default", nil, toLists)
		add("proxy_cold", forget, toDevice)
		add("proxy_cached", nil, toDevice)
	}
	return cases
}

// propertyCases read each property when it is stale and its parents are not.
func (j microJob) propertyCases(asset *assets.Asset) (cases []assetCase) {
	read := func(name string) error { _, err := asset.Get(name); return err }
	for _, property := range assets.Properties(j.assetConfig().Kind) {
		prepare := func() (err error) {
			asset.Invalidate()
			for _, parent := range property.Parents {
				err = errors.Join(err, read(parent))
			}
			return err
		}
		cases = append(cases, plainCase(output.PropertyPhase, property.Name, prepare, func() error { return read(property.Name) }))
	}
	return cases
}
