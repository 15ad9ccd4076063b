package sensors

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/physics"
)

// axesOf returns each pose's rotation matrix, by rows. Unlike a quaternion, it has no choice of sign.
func axesOf(t *testing.T, poses Poses) (axes []float32) {
	t.Helper()
	var whole []float32
	positions := read(t, poses.Pos)
	for i, q := range simtest.Rows(read(t, poses.Quat), len(positions)/3) {
		matrix := mgl32.Quat{W: q[3], V: mgl32.Vec3(q[:3])}.Mat4().Mat3().Transpose()
		axes, whole = append(axes, matrix[:]...), slices.Concat(whole, positions[3*i:][:3], q)
	}
	simtest.Near(t, "a pose, against its parts", read(t, poses.Pose), whole, 0)
	return axes
}

func TestReadingsAgreeWithMuJoCo(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		s := newYard(t, d, referenceStates)
		loadReferenceStates(t, s.Worlds)
		advance(t, s)
		const exact, solved = 1e-5, 1e-3
		frames := s.FrameTransformer
		for _, c := range []struct {
			what, reference string
			got             []float32
			median          float64
		}{
			{"contact force", "contact", read(t, s.Contact.Forces), solved},
			{"target position", "pos", read(t, frames.Targets.Pos), exact},
			{"target axes", "axes", axesOf(t, frames.Targets), exact},
			{"relative position", "relative_pos", read(t, frames.TargetsInSource.Pos), exact},
			{"relative axes", "relative_axes", axesOf(t, frames.TargetsInSource), exact},
			{"IMU angular velocity", "ang_vel", read(t, s.IMU.AngVel), exact},
			{"IMU acceleration", "proper_acc", read(t, s.IMU.LinAcc), solved},
			{"PVA position", "pos", read(t, s.PVA.Pos), exact},
			{"PVA axes", "axes", axesOf(t, s.PVA.Poses), exact},
			{"PVA gravity", "gravity", read(t, s.PVA.ProjectedGravity), exact},
			{"PVA velocity", "lin_vel", read(t, s.PVA.LinVel), exact},
			{"PVA angular velocity", "ang_vel", read(t, s.PVA.AngVel), exact},
			{"PVA acceleration", "lin_acc", read(t, s.PVA.LinAcc), solved},
			{"PVA angular acceleration", "ang_acc", read(t, s.PVA.AngAcc), solved},
			{"joint force", "force", read(t, s.JointWrench.Force), solved},
			{"joint torque", "torque", read(t, s.JointWrench.Torque), solved},
		} {
			var errors []float64
			want := simtest.Rows(reference(t, c.reference), s.Count)
			for world, got := range simtest.Rows(c.got, s.Count) {
				errors = append(errors, simtest.Relative(got, want[world]))
			}
			simtest.MostlyBelow(t, c.what, errors, c.median, 10*c.median)
		}
		// The source is also the second target.
		targets := simtest.Rows(read(t, frames.Targets.Pose), s.Count)
		for world, source := range simtest.Rows(read(t, frames.Source.Pose), s.Count) {
			simtest.Near(t, "the source's pose", source, targets[world][7:14], 1e-6)
		}
	})
}

func TestASwingingArmFollowsThePendulumsEquations(t *testing.T) {
	// About the hinge: 2 kg at 0.5 m, and the load of 3 kg at the tip.
	const reach, mass, moment, inertia = 1.0, 2 + 3, 2*0.5 + 3*1, 0.05 + 2*0.25 + 0.02 + 3*1
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		s := newYard(t, d, 1)
		simtest.Must(t, s.Qpos.Write(0, []float32{1.2}))
		var fastest float64
		for range 300 {
			angle, rate := float64(read(t, s.Qpos)[0]), float64(read(t, s.Qvel)[0])
			advance(t, s)
			sin, cos := math.Sincos(angle)
			spin, down := -moment*gravity*sin/inertia, []float64{sin, 0, -cos}
			near := func(what string, buffer device.Buffer[float32], want ...float64) {
				t.Helper()
				if simtest.Near(t, what, read(t, buffer)[:3], physics.Float32s(want), 1e-4); t.Failed() {
					t.FailNow()
				}
			}
			near("the IMU's angular velocity", s.IMU.AngVel, 0, rate, 0)
			near("the IMU's acceleration", s.IMU.LinAcc, -reach*spin-gravity*sin, 0, reach*rate*rate+gravity*cos)
			near("the position", s.PVA.Pos, -5-reach*sin, 0, 3.1-reach*cos)
			near("the direction of gravity", s.PVA.ProjectedGravity, down...)
			near("the velocity", s.PVA.LinVel, -reach*rate, 0, 0)
			near("the acceleration", s.PVA.LinAcc, -reach*spin, 0, reach*rate*rate)
			near("the angular acceleration", s.PVA.AngAcc, 0, spin, 0)
			near("the hinge's force", s.JointWrench.Force, -moment*spin-mass*gravity*sin, 0, moment*rate*rate+mass*gravity*cos)
			near("the free hinge's torque", s.JointWrench.Torque, 0, 0, 0)
			fastest = max(fastest, math.Abs(rate))
		}
		if !(fastest > 3) {
			t.Errorf("the arm reached only %g rad/s", fastest)
		}
	})
}
