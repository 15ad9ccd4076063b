package mjcf_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// fields holds a model's values under mjModel's names.
type fields map[string][]float64

func (f fields) add(name string, values ...float64) { f[name] = append(f[name], values...) }

func (f fields) addInts(values map[string]int) {
	for name, value := range values {
		f.add(name, float64(value))
	}
}

func (f fields) addQuat(name string, q mgl64.Quat) { f.add(name, q.W, q.V[0], q.V[1], q.V[2]) }

func (f fields) addLimit(limited, bounds string, limit mjcf.Limit) {
	f.add(limited, map[bool]float64{true: 1}[limit.Limited])
	f.add(bounds, limit.Range[:]...)
}

func fieldsOf(m *mjcf.Model) fields {
	f := fields{"qpos0": m.Qpos0, "qpos_spring": m.QposSpring, "meaninertia": {m.MeanInertia}}
	for _, b := range m.Bodies {
		tensor := b.Tensor()
		f.addInts(map[string]int{"body_parentid": b.Parent, "body_weldid": b.Weld})
		f.add("body_pos", b.Pose.Pos[:]...)
		f.addQuat("body_quat", b.Pose.Quat)
		f.add("body_mass", b.Mass)
		f.add("body_ipos", b.Frame.Pos[:]...)
		f.add("body_tensor", tensor[:]...)
		f.add("body_invweight0", b.InvWeight[:]...)
	}
	for _, j := range m.Joints {
		f.addInts(map[string]int{"jnt_type": int(j.Type), "jnt_bodyid": j.Body, "jnt_qposadr": j.FirstQpos, "jnt_dofadr": j.FirstDof})
		f.add("jnt_pos", j.Pos[:]...)
		f.add("jnt_axis", j.Axis[:]...)
		f.addLimit("jnt_limited", "jnt_range", j.Limit)
		f.addLimit("jnt_actfrclimited", "jnt_actfrcrange", j.ActuatorForce)
		f.add("jnt_margin", j.Margin)
		f.add("jnt_stiffness", j.Stiffness)
		f.add("jnt_solref", j.Softness.Ref[:]...)
		f.add("jnt_solimp", j.Softness.Imp[:]...)
	}
	for _, d := range m.Dofs {
		f.add("dof_damping", m.Joints[d.Joint].Damping)
		f.add("dof_armature", m.Joints[d.Joint].Armature)
		f.add("dof_invweight0", d.InvWeight)
		f.add("dof_M0", d.Inertia)
	}
	for _, g := range m.Geoms {
		f.addInts(map[string]int{
			"geom_type": int(g.Type), "geom_bodyid": g.Body, "geom_contype": g.ConType, "geom_conaffinity": g.ConAffinity,
			"geom_condim": g.ConDim, "geom_priority": g.Priority,
		})
		f.add("geom_pos", g.Pose.Pos[:]...)
		f.addQuat("geom_quat", g.Pose.Quat)
		f.add("geom_size", g.Size[:]...)
		f.add("geom_friction", g.Friction[:]...)
		f.add("geom_solmix", g.SolMix)
		f.add("geom_solref", g.Softness.Ref[:]...)
		f.add("geom_solimp", g.Softness.Imp[:]...)
		f.add("geom_margin", g.Margin)
		f.add("geom_gap", g.Gap)
	}
	for _, a := range m.Actuators {
		f.add("actuator_gear", a.Gear[:]...)
		f.add("actuator_gain", a.Gain.Constant)
		f.add("actuator_kp_kv", -a.Bias.PerLength, -a.Bias.PerVelocity)
		f.addLimit("actuator_ctrllimited", "actuator_ctrlrange", a.Ctrl)
		f.addLimit("actuator_forcelimited", "actuator_forcerange", a.Force)
	}
	for _, k := range m.Keyframes {
		f.add("key_qpos", k.Qpos...)
		f.add("key_qvel", k.Qvel...)
		f.add("key_ctrl", k.Ctrl...)
	}
	return f
}

func TestCompiledFieldsEqualMuJoCos(t *testing.T) {
	simtest.EachCase(t, func(t *testing.T, c simtest.Case) {
		model, err := mjcf.Compile(c.Path)
		simtest.Must(t, err)
		for name, got := range fieldsOf(model) {
			tolerance := 1e-12
			// MuJoCo finds principal axes by an iteration that stops near 1e-6.
			if slices.Contains([]string{"body_tensor", "body_invweight0", "dof_invweight0", "dof_M0", "meaninertia", "actuator_kp_kv"}, name) {
				tolerance = 1e-6
			}
			simtest.Near(t, name, got, simtest.Values[float64](t, c, name), tolerance)
		}
	})
}

func TestPosesEqualMuJoCos(t *testing.T) {
	simtest.EachCase(t, func(t *testing.T, c simtest.Case) {
		model, err := mjcf.Compile(c.Path)
		simtest.Must(t, err)
		widened := func(name string) (values []float64) {
			for _, value := range simtest.Values[float32](t, c, name) {
				values = append(values, float64(value))
			}
			return values
		}
		qpos, wantPos, wantQuat := slices.Collect(slices.Chunk(widened("qpos"), len(model.Qpos0))), widened("xpos"), widened("xquat")
		var xpos, xquat []float64
		for state := 0; len(xpos) < len(wantPos); state++ {
			for _, pose := range model.Poses(qpos[state]) {
				xpos, xquat = append(xpos, pose.Pos[:]...), append(append(xquat, pose.Quat.W), pose.Quat.V[:]...)
			}
		}
		simtest.Near(t, "xpos", xpos, wantPos, 1e-6)
		simtest.Near(t, "xquat", xquat, wantQuat, 1e-6)
	})
}
