package console_test

import "testing"

func TestAMicrobenchmarksTableSortsAndIsKept(t *testing.T) {
	term := newTerminal(t, 80, 24).open("simbench")
	term.press("Left", "Left")
	term.await(`Component +contact_sensor.*Samples +500.*Decimation`)
	term.focus("Component")
	term.press("Right", "Right", "Right", "Right", "Right")
	term.await(`Component +ray_caster.*Terrain`)
	term.fill("Environments", "4")
	term.press("Enter")
	term.await(`Completed.*Timings.*plane_sensor_update.*plane_observer.*rough_sensor_update.*rough_observer`)
	term.press("s", "S")
	term.await(`operation↑.*rough_sensor_update.*rough_observer.*plane_sensor_update.*plane_observer`)
	term.press("/", "rough", "Enter")
	term.await(`/rough: 2 of 4`)
	term.press("e", "Enter")
	term.await(`Wrote timings.md`)
	term.holds(term.file("timings.md"), "| operation | mean |", `rough\_observer`)
	term.press("3")
	term.await(`micro +ray_caster +4 `)
	term.press("Enter")
	term.await(`latency.*Timings.*plane_observer`)
}
