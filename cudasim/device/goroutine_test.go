package device_test

import (
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

func TestAGPUNamesItsUseFromAnotherGoroutine(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		if d.Info.GPU == nil {
			t.Skip("the CPU has no context")
		}
		scope, done := newScope(t, d), make(chan struct{})
		go func() {
			defer close(done)
			device.Alloc[float32](scope, 1)
		}()
		<-done
		if err := scope.Err(); err == nil || !strings.Contains(err.Error(), "the goroutine that opened it") {
			t.Errorf("got %v", err)
		}
	})
}
