package mjcf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Arrays holds a model's values under mjModel's names, such as body_mass and opt.timestep. A value is
// a number, a list of numbers, or a list of rows. Flags are 0 or 1.
type Arrays map[string]any

// table lists one kind of thing, each by a function that puts its values into columns.
func table[T any](into Arrays, count string, items []T, row func(columns, *T)) {
	into[count] = float64(len(items))
	c := columns{}
	if len(items) == 0 { // the columns still exist
		row(c, new(T))
		for name := range c {
			into[name] = []float64{}
		}
		return
	}
	for i := range items {
		row(c, &items[i])
	}
	for name, rows := range c {
		if into[name] = rows; len(rows[0]) == 1 {
			into[name] = slices.Concat(rows...)
		}
	}
}

type columns map[string][][]float64

func (c columns) put(values map[string]any) {
	for name, value := range values {
		c[name] = append(c[name], numbers(value))
	}
}

func numbers(value any) []float64 {
	switch v := value.(type) {
	case float64:
		return []float64{v}
	case int:
		return []float64{float64(v)}
	case bool:
		return []float64{map[bool]float64{true: 1}[v]}
	case []float64:
		return v
	case mgl64.Vec3:
		return v[:]
	case mgl64.Quat:
		return quatValues(v)
	}
	panic(fmt.Sprintf("%T has no numbers", value))
}

// Arrays lists the compiled model.
func (m *Model) Arrays() Arrays {
	arrays := Arrays{
		"nq": float64(len(m.Qpos0)), "na": float64(m.Activations), "nmocap": float64(m.Mocaps), "nsensordata": float64(m.SensorValues),
		"qpos0": m.Qpos0, "qpos_spring": m.QposSpring, "stat.meaninertia": m.MeanInertia,
	}
	m.Option.list(arrays)
	m.listTree(arrays)
	m.listShapes(arrays)
	m.listMechanisms(arrays)
	m.listSensorsAndKeyframes(arrays)
	return arrays
}

func (o *Option) list(into Arrays) {
	disabled := 0
	for _, flag := range o.Disabled.Flags() {
		if *flag.Off {
			disabled |= 1 << flag.Bit
		}
	}
	for name, value := range map[string]any{
		"timestep": o.Timestep, "gravity": o.Gravity, "wind": o.Wind, "magnetic": o.Magnetic, "density": o.Density, "viscosity": o.Viscosity,
		"integrator": map[Integrator]int{RK4: 1, ImplicitFast: 3}[o.Integrator], "solver": map[Solver]int{CG: 1, Newton: 2}[o.Solver],
		"cone": o.Elliptic, "impratio": o.ImpRatio, "iterations": o.Iterations, "tolerance": o.Tolerance,
		"ls_iterations": o.LsIterations, "ls_tolerance": o.LsTolerance, "ccd_iterations": o.CcdIterations, "ccd_tolerance": o.CcdTolerance,
		"disableflags": disabled, "disableactuator": int(o.DisabledGroups),
	} {
		values := numbers(value)
		if into["opt."+name] = values; len(values) == 1 {
			into["opt."+name] = values[0]
		}
	}
}

func (m *Model) listTree(into Arrays) {
	table(into, "nbody", m.Bodies, func(c columns, b *Body) {
		c.put(map[string]any{
			"body_parentid": b.Parent, "body_weldid": b.WeldID, "body_mocapid": b.Mocap, "body_jntnum": b.JointCount,
			"body_pos": b.Pose.Pos, "body_quat": b.Pose.Quat, "body_ipos": b.Frame.Pos, "body_iquat": b.Frame.Quat,
			"body_mass": b.Mass, "body_inertia": b.Moments, "body_gravcomp": b.GravComp, "body_invweight0": b.InvWeight[:],
		})
	})
	table(into, "njnt", m.Joints, func(c columns, j *Joint) {
		c.put(map[string]any{
			"jnt_type": int(j.Type), "jnt_bodyid": j.Body, "jnt_qposadr": j.FirstQpos, "jnt_dofadr": j.FirstDof,
			"jnt_pos": j.Pos, "jnt_axis": j.Axis, "jnt_stiffness": j.Stiffness, "jnt_limited": j.Limit.Limited, "jnt_range": j.Limit.Range[:],
			"jnt_margin": j.Margin, "jnt_solref": j.Softness.Ref[:], "jnt_solimp": j.Softness.Imp[:], "jnt_actgravcomp": j.ActuatorGravComp,
			"jnt_actfrclimited": j.ActuatorForce.Limited, "jnt_actfrcrange": j.ActuatorForce.Range[:],
		})
	})
	table(into, "nv", m.Dofs, func(c columns, d *Dof) {
		j := &m.Joints[d.Joint]
		c.put(map[string]any{
			"dof_jntid": d.Joint, "dof_bodyid": j.Body, "dof_damping": j.Damping, "dof_armature": j.Armature, "dof_frictionloss": j.FrictionLoss,
			"dof_solref": j.FrictionSoftness.Ref[:], "dof_solimp": j.FrictionSoftness.Imp[:], "dof_invweight0": d.InvWeight, "dof_M0": d.Inertia,
		})
	})
}

func (m *Model) listShapes(into Arrays) {
	table(into, "ngeom", m.Geoms, func(c columns, g *Geom) {
		c.put(map[string]any{
			"geom_type": int(g.Type), "geom_bodyid": g.Body, "geom_dataid": g.Asset, "geom_group": g.Group,
			"geom_pos": g.Pose.Pos, "geom_quat": g.Pose.Quat, "geom_size": g.Size, "geom_contype": g.ConType, "geom_conaffinity": g.ConAffinity,
			"geom_condim": g.ConDim, "geom_priority": g.Priority, "geom_friction": g.Friction[:], "geom_solmix": g.SolMix,
			"geom_solref": g.Softness.Ref[:], "geom_solimp": g.Softness.Imp[:], "geom_margin": g.Margin, "geom_gap": g.Gap,
		})
	})
	table(into, "nsite", m.Sites, func(c columns, s *Site) {
		c.put(map[string]any{"site_type": int(s.Type), "site_bodyid": s.Body, "site_pos": s.Pose.Pos, "site_quat": s.Pose.Quat, "site_size": s.Size})
	})
	vertices, heights := [][]float64{}, []float64{}
	table(into, "nmesh", m.Meshes, func(c columns, mesh *Mesh) {
		c.put(map[string]any{"mesh_vertnum": len(mesh.Vertices), "mesh_facenum": len(mesh.Faces)})
		for i := range mesh.Vertices {
			vertices = append(vertices, mesh.Vertices[i][:])
		}
	})
	table(into, "nhfield", m.Fields, func(c columns, f *HeightField) {
		c.put(map[string]any{"hfield_nrow": f.Rows, "hfield_ncol": f.Columns, "hfield_size": f.Size[:]})
		for _, height := range f.Heights {
			heights = append(heights, float64(height))
		}
	})
	into["mesh_vert"], into["hfield_data"] = vertices, heights
	table(into, "npair", m.Pairs, func(c columns, p *Pair) {
		c.put(map[string]any{
			"pair_geom1": p.Geoms[0], "pair_geom2": p.Geoms[1], "pair_dim": p.ConDim, "pair_friction": p.Friction[:], "pair_margin": p.Margin,
			"pair_gap": p.Gap, "pair_solref": p.Softness.Ref[:], "pair_solimp": p.Softness.Imp[:], "pair_solreffriction": p.FrictionRef[:],
		})
	})
	table(into, "nexclude", m.Excludes, func(c columns, bodies *[2]int) {
		c.put(map[string]any{"exclude_signature": bodies[0]<<16 + bodies[1]})
	})
}

func (m *Model) listMechanisms(into Arrays) {
	table(into, "ntendon", m.Tendons, func(c columns, t *Tendon) {
		c.put(map[string]any{
			"tendon_stiffness": t.Stiffness, "tendon_damping": t.Damping, "tendon_lengthspring": t.SpringLength[:],
			"tendon_limited": t.Limit.Limited, "tendon_range": t.Limit.Range[:], "tendon_margin": t.Margin,
			"tendon_solref_lim": t.Softness.Ref[:], "tendon_solimp_lim": t.Softness.Imp[:], "tendon_frictionloss": t.FrictionLoss,
			"tendon_solref_fri": t.FrictionSoftness.Ref[:], "tendon_solimp_fri": t.FrictionSoftness.Imp[:],
			"tendon_actfrclimited": t.ActuatorForce.Limited, "tendon_actfrcrange": t.ActuatorForce.Range[:],
			"tendon_length0": t.Length0, "tendon_invweight0": t.InvWeight,
		})
	})
	table(into, "neq", m.Equalities, func(c columns, q *Equality) {
		objects, data := q.Objects[:], make([]float64, 11)
		switch data[10] = q.TorqueScale; {
		case q.sites != nil:
			objects = q.sites
		case q.Type == Connect:
			copy(data, slices.Concat(q.Frames[0].Pos[:], q.Frames[1].Pos[:]))
		case q.Type == Weld:
			copy(data, slices.Concat(q.Frames[1].Pos[:], q.Frames[0].Values()))
		default:
			copy(data, q.Polynomial[:])
		}
		c.put(map[string]any{
			"eq_type": int(q.Type), "eq_active0": q.Active, "eq_obj1id": objects[0], "eq_obj2id": objects[1], "eq_data": data,
			"eq_solref": q.Softness.Ref[:], "eq_solimp": q.Softness.Imp[:],
		})
	})
	table(into, "nu", m.Actuators, func(c columns, a *Actuator) {
		terms := func(f Affine) []float64 { return []float64{f.Constant, f.PerLength, f.PerVelocity, 9: 0} }
		c.put(map[string]any{
			"actuator_trntype": []int{0, 1, 3, 4}[a.Transmission], "actuator_trnid": []float64{float64(a.Target), float64(a.RefSite)},
			"actuator_gear": a.Gear[:], "actuator_group": a.Group, "actuator_gainprm": terms(a.Gain), "actuator_biasprm": terms(a.Bias),
			"actuator_gaintype": a.affineGain, "actuator_biastype": a.affineBias, "actuator_dyntype": int(a.Dynamics),
			"actuator_dynprm": terms(Affine{Constant: a.TimeConstant}), "actuator_actadr": a.Activation, "actuator_actearly": a.ActEarly,
			"actuator_ctrllimited": a.Ctrl.Limited, "actuator_ctrlrange": a.Ctrl.Range[:], "actuator_actlimited": a.Act.Limited,
			"actuator_actrange": a.Act.Range[:], "actuator_forcelimited": a.Force.Limited, "actuator_forcerange": a.Force.Range[:],
		})
	})
}

func (m *Model) listSensorsAndKeyframes(into Arrays) {
	sensors := slices.Clone(m.Sensors)
	for _, s := range m.Uncomputed {
		sensors = append(sensors, Sensor{Address: s.Address, Size: s.Size})
	}
	slices.SortStableFunc(sensors, func(a, b Sensor) int { return a.Address - b.Address })
	table(into, "nsensor", sensors, func(c columns, s *Sensor) {
		c.put(map[string]any{"sensor_adr": s.Address, "sensor_dim": s.Size})
	})
	into["nkey"] = float64(len(m.Keyframes))
	keys, times := columns{"key_qpos": {}, "key_qvel": {}, "key_act": {}, "key_ctrl": {}, "key_mpos": {}, "key_mquat": {}}, []float64{}
	for _, k := range m.Keyframes {
		mpos, mquat := k.mocapValues()
		keys.put(map[string]any{"key_qpos": k.Qpos, "key_qvel": k.Qvel, "key_act": k.Act, "key_ctrl": k.Ctrl, "key_mpos": mpos, "key_mquat": mquat})
		times = append(times, k.Time)
	}
	for name, rows := range keys {
		into[name] = rows
	}
	into["key_time"] = times
}
