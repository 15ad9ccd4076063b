package device_test

import (
	"math"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

func TestKernelsRoundToHalvesAsTheHostDoes(t *testing.T) {
	// Every half, the tie with the next, and a number on either side of the tie.
	var values []float32
	for bits := range 1 << 16 {
		own := device.Half(bits).Float32()
		tie := (own + device.Half(bits+1).Float32()) / 2
		values = append(values, own, tie, tie*1.0001, tie*0.9999)
	}
	values = append(values, 65519, 65520, -1e30, 1e-30)
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		scope := newScope(t, d)
		buffer := device.Upload(scope, values)
		call := device.Bind(scope.Load(t.Context(), sampleProgram(t, d)), "roundToHalves", &sampleArgs{Values: buffer.Pointer()}, len(values)/2)
		simtest.Must(t, scope.Err())
		simtest.Must(t, call.Run())
		got, err := buffer.ReadAll()
		simtest.Must(t, err)
		for i, value := range values {
			if want := device.HalfOf(value).Float32(); got[i] != want && !(math.IsNaN(float64(got[i])) && math.IsNaN(float64(want))) {
				t.Fatalf("%g became %g, not %g", value, got[i], want)
			}
		}
	})
}
