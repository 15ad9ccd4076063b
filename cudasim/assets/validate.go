package assets

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
)

// Validate checks that writes reach the physics. It resets the scene, and in every other world
// gives all bodies a velocity, a mass and a force. After a step those must move as Newton says,
// and the rest must fall.
func (s *Scene) Validate() (err error) {
	const mass, tolerance = 3, 1e-3
	velocity, force := mgl64.Vec3{1, -2, 0.5}, mgl64.Vec3{30, 60, 90}
	scope := s.device.NewScope()
	defer func() { err = errors.Join(err, scope.Close()) }()
	n, bodies, subject := s.worlds.Count, s.Count(Bodies), s.config.Kind.subject()
	even := List(mapped(Ascending((n+1)/2), func(i int) int { return 2 * i }))
	filled := func(axis Axis, entry ...float64) Tensor {
		values := slices.Repeat(physics.Float32s(entry), len(even.list)*s.Count(axis))
		return Tensor{Data: device.Upload(scope, values), Shape: s.InputShape(Input{Per: axis, Width: len(entry)}, len(even.list))}
	}
	velocities, masses := filled(subject, velocity[0], velocity[1], velocity[2], 0, 0, 0), filled(Bodies, mass)
	forces, torques := filled(Bodies, force[:]...), filled(Bodies, 0, 0, 0)
	if err := scope.Err(); err != nil {
		return err
	}
	err = errors.Join(s.Wait(), s.Sim.SetAll(s.Sim.Model.Rest()), s.Sim.ResetParameters(),
		s.Write("write_"+subject.String()+"_com_velocity_to_sim", even, Selector{}, velocities),
		s.Write("set_masses", even, Selector{}, masses),
		s.Write("set_external_force_and_torque", even, Selector{}, forces, torques),
		s.Sim.Step())
	if err != nil {
		return err
	}
	tensor, err := s.Get("body_com_lin_vel_w")
	if err != nil {
		return err
	}
	got, err := tensor.Read()
	option := s.Sim.Model.Option
	falling := option.Gravity.Mul(option.Timestep)
	want := [2]mgl64.Vec3{falling.Add(velocity).Add(force.Mul(option.Timestep / mass)), falling}
	for i, value := range got {
		world := i / 3 / bodies
		if expected := want[world%2][i%3]; !(math.Abs(float64(value)-expected) <= tolerance) {
			return fmt.Errorf("after a step, body %d of world %d moves at %g m/s along axis %d, not %g", i/3%bodies, world, value, i%3, expected)
		}
	}
	return err
}
