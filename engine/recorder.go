package engine

import (
	"errors"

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
	return &recorder{worlds: worlds, Recording: output.Recording{
		Times: []float64{start.Time}, Qpos: [][]float32{physics.Float32s(start.Qpos)}, Qvel: [][]float32{physics.Float32s(start.Qvel)},
	}}
}

func (r *recorder) take() error {
	if r == nil {
		return nil
	}
	w, m := r.worlds, r.worlds.Model
	ctrl, qpos, qvel := make([]float32, len(m.Actuators)), make([]float32, len(m.Qpos0)), make([]float32, len(m.Dofs))
	if err := errors.Join(w.Ctrl.Read(0, ctrl), w.Qpos.Read(0, qpos), w.Qvel.Read(0, qvel)); err != nil {
		return err
	}
	r.Ctrl, r.Qpos, r.Qvel = append(r.Ctrl, ctrl), append(r.Qpos, qpos), append(r.Qvel, qvel)
	r.Times = append(r.Times, r.Times[0]+float64(len(r.Ctrl))*m.Option.Timestep)
	return nil
}
