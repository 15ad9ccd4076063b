package assets

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
)

const indexOutputs = 6

type indexArgs struct {
	NarrowWorlds, NarrowJoints, Order device.Pointer[int32]
	WideWorlds, WideJoints            device.Pointer[int64]
	Position, Velocity, Outputs       device.Pointer[float32]
	Size                              int64 // of each output
	Joints                            int32
}

// IndexKernel is a bare scatter of joint states into six arrays, to compare the widths of indices.
// Its ids and its reordering of joints are ascending sequences, rotated by one place.
type IndexKernel struct {
	Int32, Int64 device.Call

	scope          *device.Scope
	args           indexArgs
	outputs        device.Buffer[float32]
	worlds, joints []int
}

func rotated(n int) []int { return append(Ascending(n)[1:], 0) }

// indexInput tells the inputs apart as far as float32 counts. A velocity is its position negated.
func indexInput(item int) float32 { return float32(item + 1) }

func indexProgram() (device.Program, error) {
	program, err := device.NewProgram("index kernel", "index.cu", kernels)
	if err != nil {
		return program, err
	}
	var h device.Header
	device.Declare[indexArgs](&h)
	program.Files["index.h"] = h.String()
	return program, program.SetTarget(device.Target{Team: 1, ResidentWarps: 32})
}

// NewIndexKernel prepares both widths, to write all joints of some of the worlds.
func NewIndexKernel(ctx context.Context, d *device.Device, worlds, joints, selected int) (*IndexKernel, error) {
	if joints < 1 || selected < 1 || selected > worlds || worlds > math.MaxInt32/indexOutputs/joints {
		return nil, fmt.Errorf("the index kernel cannot write %d joints in %d of %d worlds", joints, selected, worlds)
	}
	program, err := indexProgram()
	if err != nil {
		return nil, err
	}
	k := &IndexKernel{scope: d.NewScope(), worlds: rotated(selected), joints: rotated(joints)}
	narrow := func(indices []int) device.Pointer[int32] { return UploadIndices[int32](k.scope, indices).Pointer() }
	wide := func(indices []int) device.Pointer[int64] { return UploadIndices[int64](k.scope, indices).Pointer() }
	positions := mapped(Ascending(selected*joints), indexInput)
	k.outputs = device.Alloc[float32](k.scope, indexOutputs*worlds*joints)
	k.args = indexArgs{
		narrow(k.worlds), narrow(k.joints), narrow(k.joints), wide(k.worlds), wide(k.joints),
		device.Upload(k.scope, positions).Pointer(), device.Upload(k.scope, mapped(positions, func(p float32) float32 { return -p })).Pointer(), k.outputs.Pointer(),
		int64(worlds * joints), int32(joints),
	}
	module := k.scope.Load(ctx, program)
	k.Int32, k.Int64 = device.Bind(module, "scatterNarrow", &k.args, len(positions)), device.Bind(module, "scatterWide", &k.args, len(positions))
	if err := k.scope.Err(); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}

// Check runs both widths, and compares all that each leaves with the host's scatter.
func (k *IndexKernel) Check() error {
	blank := slices.Repeat([]float32{0.5}, k.outputs.Len())
	want, size, joints := slices.Clone(blank), int(k.args.Size), len(k.joints)
	for item := range len(k.worlds) * joints {
		row, joint, p := k.worlds[item/joints]*joints, k.joints[item%joints], indexInput(item)
		for output, value := range [indexOutputs]float32{p, -p, -p, 0, p, -p} {
			if output == 4 {
				joint = k.joints[joint]
			}
			want[output*size+row+joint] = value
		}
	}
	for name, call := range map[string]device.Call{"int32": k.Int32, "int64": k.Int64} {
		ran := errors.Join(k.outputs.Write(0, blank), call.Run())
		got, err := k.outputs.ReadAll()
		if err = errors.Join(ran, err); err != nil {
			return err
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("the %s index kernel wrote wrong values", name)
		}
	}
	return nil
}

// Close frees the kernel.
func (k *IndexKernel) Close() error { return k.scope.Close() }
