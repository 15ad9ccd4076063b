package engine

import (
	"errors"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
)

// recorder keeps the path of world 0. A nil *recorder keeps nothing.
type recorder struct {
	output.Recording
	worlds *physics.Worlds
}

func newRecorder(worlds *physics.Worlds, start mjcf.Keyframe, wanted bool) *recorder {
	if !wanted {
		return nil
	}
	first := func(row []float64) [][]float32 { return [][]float32{physics.Float32s(row)} }
	return &recorder{worlds: worlds, Recording: output.Recording{
		Times: []float64{start.Time}, Qpos: first(start.Qpos), Qvel: first(start.Qvel), Act: first(start.Act),
	}}
}

func (r *recorder) take() error {
	if r == nil {
		return nil
	}
	w, m := r.worlds, r.worlds.Model
	var err error
	keep := func(rows *[][]float32, buffer device.Buffer[float32], size int) {
		row := make([]float32, size)
		err, *rows = errors.Join(err, buffer.Read(0, row)), append(*rows, row)
	}
	keep(&r.Ctrl, w.Ctrl, len(m.Actuators))
	keep(&r.Qpos, w.Qpos, len(m.Qpos0))
	keep(&r.Qvel, w.Qvel, len(m.Dofs))
	keep(&r.Act, w.Act, m.Activations)
	r.Times = append(r.Times, r.Times[0]+float64(len(r.Ctrl))*m.Option.Timestep)
	return err
}
