package tasks

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

// asInReference has the settings of velocity_reference.py.
func asInReference(t *testing.T, task Task) Task {
	task = with(t, task, "observation_noise=false", "episode_length_s=0.08", "events.min_torso_mass_factor=1.2", "events.max_torso_mass_factor=1.2")
	if task.ID == rough {
		task = with(t, task, "terrain.min_difficulty=0.3", "terrain.max_difficulty=0.3")
	}
	return task
}

func checkEpisodesAgainstReference(t *testing.T, d *device.Device, task Task, split bool) {
	const states, steps = 96, 4
	reference := func(name string) [][]float32 {
		return simtest.Rows(simtest.Values[float32](t, simtest.Own("g1"), map[string]string{flat: "flat_", rough: "rough_"}[task.ID]+name), states)
	}
	env := newEnv(t, d, asInReference(t, task), Config{Envs: states, Split: split})
	simtest.Must(t, errors.Join(env.Qpos.Write(0, slices.Concat(reference("qpos")...)), env.Qvel.Write(0, slices.Concat(reference("qvel")...))))
	goals, lengths, actions, success := reference("goals"), reference("length"), reference("actions"), reference("success")
	editGaits(t, env, func(i int, g *gait) {
		g.CommandX, g.CommandY, g.Heading, g.CommandTurn, g.Standing = goals[i][0], goals[i][1], goals[i][2], goals[i][3], false
	})

	wantRewards, wantObservations := reference("rewards"), reference("observations")
	starts := slices.Compact([]int{0, 3, 6, 9, 12, 41, 70, 99, task.Observations}) // of the observation's terms
	off, logged := map[string][]float64{}, make([][]float32, states)
	for step := range steps {
		for i := range states {
			simtest.Must(t, env.Actions.Write(i*len(actions[i])/steps, simtest.Rows(actions[i], steps)[step]))
		}
		simtest.Must(t, env.Step())
		rewards, observations := read(t, env.Rewards), simtest.Rows(read(t, env.Observations), states)
		terminated, timedOut, succeeded := read(t, env.Terminated), read(t, env.TimedOut), read(t, env.Succeeded)
		for i, finished := range simtest.Rows(read(t, env.finished), states) {
			if logged[i] != nil {
				continue
			}
			off["reward"] = append(off["reward"], math.Abs(float64(rewards[i]-wantRewards[i][step])))
			if ended := terminated[i] || timedOut[i]; ended != (step+1 == int(lengths[i][0])) || succeeded[i] != (ended && success[i][0] == 1) {
				t.Fatalf("environment %d, step %d: ended = %v, succeeded = %v", i, step, ended, succeeded[i])
			} else if ended {
				logged[i] = finished
			} else if step == steps-2 {
				for part, first := range starts[:len(starts)-1] {
					what, end := fmt.Sprint("observations from ", first), starts[part+1]
					off[what] = append(off[what], simtest.Relative(observations[i][first:end], wantObservations[i][first:end]))
				}
			}
		}
	}
	for place, tag := range task.metrics() {
		if strings.HasPrefix(tag, "Episode_Termination") {
			continue
		}
		// Each term is held to its own scale, and where it is not zero on both sides.
		for i, want := range reference(path.Base(tag)) {
			if got := logged[i][place]; got != 0 || want[0] != 0 {
				off[tag] = append(off[tag], math.Abs(float64(got-want[0]))/max(1e-6, math.Abs(float64(want[0]))))
			}
		}
		if len(off[tag]) < 10 && task.Settings["rewards."+path.Base(tag)] != 0.0 {
			t.Errorf("%s is at work in only %d states", tag, len(off[tag]))
		}
	}
	for what, errors := range off {
		simtest.MostlyBelow(t, what, errors, 1e-3, 1e-2)
	}
}

func TestAnIdleRobotTipsOverAsInMuJoCo(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, with(t, asInReference(t, find(t, flat)), "episode_length_s=20"), Config{Envs: 1})
		simtest.Must(t, env.SetAll(env.Model.Keyframes[0]))
		var heights []float32
		for simtest.Must(t, env.Step()); !read(t, env.Terminated)[0] && len(heights) < 200; simtest.Must(t, env.Step()) {
			heights = append(heights, read(t, env.Qpos)[2])
		}
		t.Logf("it lands after %d steps", len(heights)+1)
		simtest.Near(t, "heights", heights, simtest.Values[float32](t, simtest.Own("g1"), "idle_heights"), 1e-3)
	})
}
