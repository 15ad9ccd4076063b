package sensors

import (
	"math"
	"slices"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

// The ball starts 0.2 m above the cube.
var fallTime = math.Sqrt(2 * 0.2 / gravity)

func nearTime(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %g s, and should be %g s", what, got, want)
	}
}

func TestABallFallsOntoARestingCube(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		s := newYard(t, d, 1)
		forces, steps := make([]float32, s.Contact.History.Len()), 0
		run := func(until float64) []ContactTimes {
			for ; float64(steps)*timestep < until-timestep/2; steps++ {
				advance(t, s)
				forces = slices.Concat(read(t, s.Contact.Forces), forces)[:len(forces)]
				simtest.Near(t, "the history", read(t, s.Contact.History), forces, 0)
			}
			return read(t, s.Contact.Times)
		}
		times := run(0.19)
		simtest.Near(t, "the forces in the fall", forces[:6], []float32{0, 0, 4 * gravity, 0, 0, 0}, 5e-3)
		nearTime(t, "the ball's time in the air", times[ball].Air, 0.19, 1e-5)
		nearTime(t, "its time in contact", times[ball].Contact, 0, 0)

		// The floor now bears both, and the ball presses on the cube.
		times = run(0.8)
		simtest.Near(t, "the forces at rest", forces[:6], []float32{0, 0, 4 * gravity, 0, 0, gravity}, 1e-4)
		nearTime(t, "the ball's flight", times[ball].LastAir, fallTime, 2*timestep)
		nearTime(t, "its time in contact", times[ball].Contact, 0.8-fallTime, 2*timestep)
		nearTime(t, "its time in the air", times[ball].Air, 0, 0)
		nearTime(t, "the cube's time in contact", times[cube].Contact, 0.8, 2*timestep)

		simtest.Must(t, s.Qpos.Write(1+7+2, []float32{2}))
		times = run(0.82)
		nearTime(t, "the lifted ball's contact", times[ball].LastContact, 0.8-fallTime, 2*timestep)
		nearTime(t, "its new flight", times[ball].Air, 0.02, 1e-5)

		simtest.Must(t, s.Contact.Update.Run())
		if !slices.Equal(read(t, s.Contact.Times), times) || !slices.Equal(read(t, s.Contact.History), forces) {
			t.Error("an update without a step changed the timers or the history")
		}
	})
}

func TestWithoutAHistoryTheWorkWaitsForTheRead(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		model, config := yard(t)
		for length, before := range map[int]float64{0: 0, history: 4 * timestep} {
			config.Contact.History = length
			s := newScene(t, d, model, config, 1)
			for range 4 {
				simtest.Must(t, s.Step())
				simtest.Must(t, s.Contact.Advance())
			}
			nearTime(t, "the air time before the read", read(t, s.Contact.Times)[ball].Air, before, 1e-7)
			simtest.Must(t, s.Contact.Refresh())
			nearTime(t, "the air time", read(t, s.Contact.Times)[ball].Air, 4*timestep, 1e-7)
		}
	})
}
