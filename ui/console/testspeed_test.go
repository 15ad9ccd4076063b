package console_test

import (
	"os"
	"testing"
)

func TestAReplayIsPickedAndItsTraceAndReportsAreShownAndKept(t *testing.T) {
	term := newTerminal(t, 200, 60)
	term.must(os.WriteFile(term.path("crate.xml"), []byte(`<mujoco><worldbody><geom type="plane" size="1 1 1"/>
		<body pos="0 0 1"><freejoint/><geom type="box" size="0.3 0.2 0.1"/></body></worldbody></mujoco>`), 0o600))
	term.open("simbench testspeed crate.xml --nworld 1 --nstep 37 --record fall.npz > /dev/null; simbench").press("Left")
	term.fill("Model", "crate.xml")
	term.fill("Worlds", "2")
	term.focus("Replay")
	term.press("C-f")
	term.await(`> fall.npz`)
	term.press("Enter")
	term.await(`Steps +the replay's length`)
	for _, label := range []string{"Event trace", "More options", "Model report"} {
		term.focus(label)
		term.press("Right")
	}
	term.press("Enter")
	const reports = `Event trace.*instrumented build.*Reports.* step .* 100.0%.*opt.cone +pyramidal`
	term.holds(term.await(`Completed.*`+reports), "2 worlds, 37 steps", "plane-box")
	term.press("3")
	term.await(`testspeed +crate.xml`)
	term.press("Enter")
	term.await(`Details.*` + reports)
}

func TestTheFormInspectsItsModel(t *testing.T) {
	term := newTerminal(t, 80, 24)
	term.must(os.WriteFile(term.path("odd.xml"), []byte(`<mujoco model="a&#9;b"><option noslip_iterations="3"/>
		<worldbody><body><freejoint/><geom size="1"/></body></worldbody></mujoco>`), 0o600))
	term.open("simbench").press("Left")
	term.fill("Model", "odd.xml")
	term.press("C-t")
	term.await(`uses what is not supported.*model +a\\tb.*nq 7, nv 6.*unsupported +odd.xml:1: .*noslip`)
	term.press("Escape")
	term.await("> Model")
}
