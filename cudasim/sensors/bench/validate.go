package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
)

// Measure is one figure of a validation, under Isaac Lab's name.
type Measure struct {
	Name, Unit string
	Value      float64
}

// Validate checks the outputs of the latest update against what physics says they must be.
func (s *Scene) Validate() ([]Measure, error) {
	v := validation{outputs: s.Count * s.Rows}
	switch s.kind {
	case Contact:
		s.validateContact(&v)
	case FrameTransformer:
		s.validateFrames(&v)
	case IMU:
		v.atRest(s.IMU.AngVel, s.IMU.LinAcc, s.Model.Option.Gravity.Mul(-1))
	case PVA:
		v.atRest(s.PVA.AngVel, s.PVA.LinAcc, mgl64.Vec3{})
		v.near("the direction of gravity", v.read(s.PVA.ProjectedGravity), 1e-5, mgl64.Vec3{0, 0, -1})
	case JointWrench:
		s.validateWrenches(&v)
	case RaysOnPlane, RaysOnRough:
		s.validateRays(&v)
	}
	return v.measures, v.err
}

// weightFrom returns the force that holds up the bodies from one on.
func (s *Scene) weightFrom(body int) mgl64.Vec3 {
	var mass float64
	for _, b := range s.Model.Bodies[body:] {
		mass += b.Mass
	}
	return s.Model.Option.Gravity.Mul(-mass)
}

func (s *Scene) validateContact(v *validation) {
	forces := v.read(s.Contact.Forces)
	v.all("Sensors in Contact", func(i int) bool { return forces[i].Len() > 0.1 })
	v.count("Expected Sensors", v.outputs)
	v.near("the force on a cube", forces, 0.1, s.weightFrom(1))
}

func (s *Scene) validateFrames(v *validation) {
	positions := v.read(s.FrameTransformer.Targets.Pos)
	v.all("Finite Target Frames", func(i int) bool { return finite(positions[i]) })
	v.count("Expected Target Frames", v.outputs)
	want := make([]mgl64.Vec3, s.Rows)
	for i := range want {
		want[i] = mgl64.Vec3{0.5, 0, 0}.Add(targetOffset(i))
	}
	v.near("a target in the source frame", v.read(s.FrameTransformer.TargetsInSource.Pos), 1e-4, want...)
}

func (v *validation) atRest(angVel, linAcc device.Buffer[float32], acceleration mgl64.Vec3) {
	turning, accelerating := v.read(angVel), v.read(linAcc)
	v.all("Finite Sensor Outputs", func(i int) bool { return finite(turning[i]) && finite(accelerating[i]) })
	v.count("Expected Sensor Outputs", v.outputs)
	v.near("the angular velocity", turning, 1e-5, mgl64.Vec3{})
	v.near("the acceleration", accelerating, 1e-4, acceleration)
}

func (s *Scene) validateWrenches(v *validation) {
	forces, torques := v.read(s.JointWrench.Force), v.read(s.JointWrench.Torque)
	v.all("Finite Wrenches", func(i int) bool { return finite(forces[i]) && finite(torques[i]) })
	v.all("Nonzero Wrenches", func(i int) bool { return forces[i].Len()+torques[i].Len() > 0 })
	v.count("Expected Wrenches", v.outputs)
	v.near("the force in a joint", forces, 1e-3, s.weightFrom(s.Model.Joints[0].Body), s.weightFrom(s.Model.Joints[1].Body))
}

func (s *Scene) validateRays(v *validation) {
	const tolerance = 1e-4
	hits := v.read(s.RayCaster.Hits)
	v.all("Finite Ray Hits", func(i int) bool { return finite(hits[i]) })
	v.count("Expected Ray Hits", v.outputs)
	low, high, top := math.Inf(1), math.Inf(-1), 0.0
	for _, hit := range hits {
		low, high = min(low, hit.Z()), max(high, hit.Z())
	}
	if s.kind == RaysOnPlane {
		v.measures = append(v.measures, Measure{"Maximum Absolute Hit Height", "m", max(-low, high)})
	} else {
		v.measures, top = append(v.measures, Measure{"Minimum Hit Height", "m", low}, Measure{"Maximum Hit Height", "m", high}), roughHeight
	}
	if !(low >= -tolerance && high <= top+tolerance) {
		v.fail("rays hit at heights from %g to %g m, and the terrain's are from 0 to %g m", low, high, top)
	}
	// Outputs that were never written would pass as a plane.
	if !slices.ContainsFunc(hits, func(hit mgl64.Vec3) bool { return hit.Len() > 0 }) {
		v.fail("every ray hit the origin")
	}
}

// validation gathers measures and failures.
type validation struct {
	outputs  int
	measures []Measure
	err      error
}

func (v *validation) fail(format string, args ...any) {
	v.err = errors.Join(v.err, fmt.Errorf(format, args...))
}

func (v *validation) read(buffer device.Buffer[float32]) []mgl64.Vec3 {
	values, err := buffer.ReadAll()
	v.err = errors.Join(v.err, err)
	vectors := make([]mgl64.Vec3, len(values)/3)
	for i, value := range values {
		vectors[i/3][i%3] = float64(value)
	}
	return vectors
}

func (v *validation) count(name string, n int) {
	v.measures = append(v.measures, Measure{name, "count", float64(n)})
}

// all counts the outputs that pass, and fails unless they all do.
func (v *validation) all(name string, passes func(output int) bool) {
	passed := 0
	for i := range v.outputs {
		if passes(i) {
			passed++
		}
	}
	if v.count(name, passed); passed != v.outputs {
		v.fail("%s is %d, and should be %d", name, passed, v.outputs)
	}
}

// near fails unless every environment has the wanted rows.
func (v *validation) near(what string, got []mgl64.Vec3, tolerance float64, want ...mgl64.Vec3) {
	for i, vector := range got {
		if expected := want[i%len(want)]; !(vector.Sub(expected).Len() <= tolerance) {
			v.fail("in environment %d, %s is %.6g, and should be %.6g", i/len(want), what, vector, expected)
			return
		}
	}
}

func finite(v mgl64.Vec3) bool { return v.Len() < math.Inf(1) }
