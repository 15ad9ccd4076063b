package sensors

import (
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/physics"
)

type fusedArgs struct {
	Physics                                                  physics.State
	Heights, Memory, Peaks, Targets, Imu, Pva, Torques, Hits floats
	Steps                                                    int32
}

// fusedReadings is what testdata/fused.cu writes.
type fusedReadings struct{ memory, peaks, targets, imu, pva, torques, hits device.Buffer[float32] }

// runFused takes a scene's worlds through some steps in one launch.
func runFused(t *testing.T, s *Scene, config Config, steps int32) (r fusedReadings) {
	t.Helper()
	layout, err := NewLayout(s.Plan, config)
	simtest.Must(t, err)
	program, err := s.Plan.Program("fused", "fused.cu", os.DirFS("testdata"))
	simtest.Must(t, err)
	simtest.Must(t, layout.AddTo(program))
	var h device.Header
	device.Declare[fusedArgs](&h)
	program.Files["fused.h"] = h.String()
	heights, err := layout.UploadHeights(s.scope)
	simtest.Must(t, err)
	b := builder{scope: s.scope, worlds: s.Count}
	call := device.Bind(s.scope.Load(t.Context(), program), "stepAndSense", &fusedArgs{
		s.State, heights, output(b, &r.memory, layout.ContactMemory()), output(b, &r.peaks, s.Contact.Rows),
		output(b, &r.targets, 3*s.FrameTransformer.Rows), output(b, &r.imu, 3*s.IMU.Rows), output(b, &r.pva, 3*s.PVA.Rows),
		output(b, &r.torques, 3*s.JointWrench.Rows), output(b, &r.hits, 3*layout.Rays()), steps,
	}, s.Count)
	simtest.Must(t, s.scope.Err())
	simtest.Must(t, call.Run())
	return r
}

func TestFusedAndSeparateSensorsAgree(t *testing.T) {
	// The two programs round differently, and the solver magnifies that.
	const worlds, steps, exact, solved = 16, 6, 1e-5, 1e-3
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		model, config := yard(t)
		config.RayCaster.YawAligned, config.RayCaster.Geoms = false, nil
		s, twin := newScene(t, d, model, config, worlds), newScene(t, d, model, config, worlds)
		for _, scene := range []*Scene{s, twin} {
			loadReferenceStates(t, scene.Worlds)
			scatterCarriers(t, scene.Worlds, 0)
		}
		fused := runFused(t, twin, config, steps)
		for range steps {
			advance(t, s)
		}
		simtest.Near(t, "frames", read(t, fused.targets), read(t, s.FrameTransformer.TargetsInSource.Pos), exact)
		simtest.Near(t, "hits", read(t, fused.hits), read(t, s.RayCaster.Hits), exact)
		simtest.Near(t, "IMUs", read(t, fused.imu), read(t, s.IMU.LinAcc), solved)
		simtest.Near(t, "PVAs", read(t, fused.pva), read(t, s.PVA.LinAcc), solved)
		simtest.Near(t, "torques", read(t, fused.torques), read(t, s.JointWrench.Torque), solved)

		bodies := s.Contact.Rows
		forces, past := simtest.Rows(read(t, s.Contact.Forces), worlds), simtest.Rows(read(t, s.Contact.History), worlds)
		times, peaks := simtest.Rows(read(t, s.Contact.Times), worlds), simtest.Rows(read(t, fused.peaks), worlds)
		for world, memory := range simtest.Rows(read(t, fused.memory), worlds) {
			simtest.Near(t, "forces", memory[4*bodies:], slices.Concat(forces[world], past[world]), solved)
			largest := make([]float32, bodies)
			for i, force := range simtest.Rows(memory[7*bodies:], history*bodies) {
				largest[i%bodies] = max(largest[i%bodies], mgl32.Vec3(force).Len())
			}
			simtest.Near(t, "peaks", peaks[world], largest, exact)
			for body, c := range times[world] {
				simtest.Near(t, "timers", memory[4*body:][:4], []float32{c.Air, c.Contact, c.LastAir, c.LastContact}, exact)
			}
		}
	})
}
