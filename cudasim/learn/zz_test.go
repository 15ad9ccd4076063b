package learn

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

func TestZRegs(t *testing.T) {
	for _, lib := range []string{"rsl_rl", "skrl"} {
		recipe := recipeWith(t, lib, cameraTask, "")
		m, _ := newModel(recipe, Shape{4, 1, ImageShape{6, 96, 96}}, true)
		for layer, c := range m.convolutions {
			program, _ := newConvolutionProgram(m, layer, recipe, true, true)
			n, _ := device.FindNVRTC(13, 90)
			t0 := time.Now()
			bin, log, err := n.Compile(program)
			simtest.Must(t, err)
			os.WriteFile(fmt.Sprintf("/tmp/vision/%s%d.cubin", lib, layer), bin, 0o644)
			fmt.Println(lib, layer, c.forward(), c.backward(), c.byFilters(), time.Since(t0), strings.Contains(log, "warning"))
			for _, x := range regexp.MustCompile(`(?s)entry function '(\w+)'.*?(\d+) bytes stack frame, (\d+) bytes spill.*?Used (\d+) reg`).FindAllStringSubmatch(log, -1) {
				fmt.Print("  ", x[1:])
			}
			fmt.Println()
			if strings.Contains(log, "warning") {
				fmt.Println(log[:600])
			}
		}
	}
}

