package main

import (
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// microbenchmarkRows run every component at its default sizes. A row is n/a if its validation fails.
func microbenchmarkRows() []row {
	const floor, target = 25e-6, 12e-6
	guide := isaacLab(120e-6, "its guide")
	timed := func(component, metric string, args ...string) func() (float64, error) {
		return benchmark(metric, presets.Microbenchmark, append(args, "--component", component)...)
	}
	// A cadence without history has one launch, at the read. Its other calls cost an idle wait each.
	rows := []row{
		{"sensor contact, 1 update and a read", timed(presets.ContactSensor, "sensor_cadence", "--decimation=1"), output.Seconds, floor, target, guide},
		{"sensor contact, 4 updates and a read", timed(presets.ContactSensor, "sensor_cadence"), output.Seconds, 0, 0, peer{}},
	}
	for _, sensor := range []string{presets.FrameTransformer, presets.IMU, presets.PVA, presets.JointWrench} {
		rows = append(rows, row{"sensor " + sensor, timed(sensor, "sensor_update"), output.Seconds, floor, target, guide})
	}
	for _, terrain := range []string{"plane", "rough"} {
		rows = append(rows, row{"sensor ray_caster, " + terrain, timed(presets.RayCaster, terrain+"_sensor_update"), output.Seconds, floor, target, guide})
	}
	for _, asset := range []string{presets.Articulation, presets.RigidObject, presets.Collection} {
		rows = append(rows, row{"asset " + asset + ", geometric mean", timed(asset, output.Latency), output.Seconds, 0, 0, peer{}})
	}
	return rows
}
