package tasks

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

func eachTask(t *testing.T, test func(t *testing.T, d *device.Device, task Task)) {
	for _, task := range All() {
		t.Run(task.ID, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) { test(t, d, task) })
		})
	}
}

func newEnv(t *testing.T, d *device.Device, task Task, config Config) *Env {
	t.Helper()
	env, err := New(t.Context(), d, task, config)
	simtest.Must(t, err)
	simtest.Close(t, env)
	simtest.Must(t, env.Reset())
	return env
}

func find(t *testing.T, id string) Task {
	t.Helper()
	task, err := Find(id)
	simtest.Must(t, err)
	return task
}

func read[T any](t *testing.T, buffer device.Buffer[T]) []T {
	t.Helper()
	values, err := buffer.ReadAll()
	simtest.Must(t, err)
	return values
}

func stepRandomly(t *testing.T, env *Env, steps int) {
	t.Helper()
	for range steps {
		simtest.Must(t, errors.Join(env.DrawActions(), env.Step()))
	}
}

func TestStepFollowsTheTasksDefinition(t *testing.T) {
	eachTask(t, func(t *testing.T, d *device.Device, task Task) {
		check := checkAgainstReference
		if task.followsCommands() {
			check = checkEpisodesAgainstReference
		}
		for _, split := range []bool{false, true} {
			check(t, d, task, split)
		}
	})
}

func checkAgainstReference(t *testing.T, d *device.Device, task Task, split bool) {
	// The camera changes neither the dynamics nor the reward.
	c := simtest.Own(strings.TrimSuffix(strings.TrimSuffix(task.Robot, ".xml"), "_camera"))
	reference := func(name string) []float32 { return simtest.Values[float32](t, c, name) }
	wantRewards, wantEnded := reference("rewards"), reference("terminated")
	env := newEnv(t, d, task, Config{Envs: len(wantRewards), Split: split})
	for name, buffer := range map[string]device.Buffer[float32]{"qpos": env.Qpos, "qvel": env.Qvel, "actions": env.Actions} {
		simtest.Must(t, buffer.Write(0, reference(name)[:buffer.Len()]))
	}
	simtest.Must(t, env.Step())
	got, want := simtest.Rows(read(t, env.Observations), env.Count), simtest.Rows(reference("observations"), env.Count)
	rewards := read(t, env.Rewards)
	var observationErrors, rewardErrors []float64
	for i, ended := range read(t, env.Terminated) {
		if ended != (wantEnded[i] == 1) {
			t.Errorf("environment %d: terminated = %v", i, ended)
		}
		rewardErrors = append(rewardErrors, math.Abs(float64(rewards[i]-wantRewards[i])))
		if !ended {
			observationErrors = append(observationErrors, simtest.Relative(got[i], want[i]))
		}
	}
	if len(observationErrors) < 10 || len(observationErrors) == env.Count {
		t.Fatalf("%d of %d reference states go on: too one-sided", len(observationErrors), env.Count)
	}
	simtest.MostlyBelow(t, "observation error", observationErrors, 1e-4, 2e-3)
	simtest.MostlyBelow(t, "reward error", rewardErrors, 1e-5, 1e-4)
}

// checkUniform compares a column's extremes, mean and deviation with those of U(centre ± bound).
func checkUniform(t *testing.T, what string, rows [][]float32, column int, centre, bound float64) {
	t.Helper()
	var values []float64
	for _, row := range rows {
		values = append(values, (float64(row[column])-centre)/bound)
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	simtest.Near(t, what, []float64{slices.Min(values), slices.Max(values), mean, deviation}, []float64{-1, 1, 0, 1 / math.Sqrt(3)}, 0.025)
}

func TestResetsAndActionsAreUniform(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		cartpole := newEnv(t, d, find(t, "Isaac-Cartpole-Direct"), Config{Seed: 1})
		for column, bound := range []float64{1, math.Pi / 4, 0.5, math.Pi / 4} {
			checkUniform(t, "cartpole state", simtest.Rows(read(t, cartpole.Observations), cartpole.Count), column, 0, bound)
		}

		ant := newEnv(t, d, find(t, "Isaac-Ant-Direct"), Config{Seed: 1})
		simtest.Must(t, ant.DrawActions())
		qpos := simtest.Rows(read(t, ant.Qpos), ant.Count)
		simtest.Near(t, "root pose", qpos[5][:7], []float32{0, 0, 0.5, 1, 0, 0, 0}, 0)
		checkUniform(t, "ankle", qpos, 10, -math.Pi/4, 0.2)
		checkUniform(t, "joint speed", simtest.Rows(read(t, ant.Qvel), ant.Count), 13, 0, 0.1)
		checkUniform(t, "action", simtest.Rows(read(t, ant.Actions), ant.Count), 7, 0, 1)
	})
}

func TestEpisodesTimeOutAndRestart(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, find(t, "Isaac-Cartpole-Direct"), Config{Envs: 3})
		first := read(t, env.Observations)
		for step := 1; step <= 600; step++ {
			simtest.Must(t, env.Step())
			if timedOut := read(t, env.TimedOut)[1]; timedOut != (step%300 == 0) {
				t.Fatalf("step %d: timed out = %v", step, timedOut)
			}
		}
		if restarted := read(t, env.Observations); slices.Equal(restarted, first) || math.Abs(float64(restarted[1])) > math.Pi/4 {
			t.Errorf("the third episode starts at %v, the first at %v", restarted, first)
		}
	})
}

func TestAFallenRobotShowsItsNextEpisode(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, find(t, "Isaac-Humanoid-Direct"), Config{Envs: 1})
		simtest.Must(t, env.Qpos.Write(2, []float32{0.5}))
		stepRandomly(t, env, 1)
		observation := read(t, env.Observations)
		if !read(t, env.Terminated)[0] {
			t.Error("the episode goes on")
		}
		simtest.Near(t, "root", observation[:12], []float32{1.34, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}, 1e-6)
		simtest.Near(t, "wrenches and actions", observation[54:], make([]float32, 12+21), 0)
	})
}

func TestOneSeedGivesOneHash(t *testing.T) {
	eachTask(t, func(t *testing.T, d *device.Device, task Task) {
		var hashes []string
		var firstWorlds [][]float32
		for _, config := range []Config{{Envs: 37, Seed: 7}, {Envs: 37, Seed: 7}, {Envs: 1, Seed: 7}, {Envs: 37, Seed: 8}} {
			env := newEnv(t, d, task, config)
			stepRandomly(t, env, 40)
			hash, err := env.Hash()
			simtest.Must(t, err)
			hashes, firstWorlds = append(hashes, hash), append(firstWorlds, read(t, env.Observations)[:task.Observations])
		}
		if hashes[0] != hashes[1] || hashes[0] == hashes[3] {
			t.Errorf("seeds 7, 7 and 8 give %s, %s and %s", hashes[0], hashes[1], hashes[3])
		}
		if !slices.Equal(firstWorlds[0], firstWorlds[2]) {
			t.Errorf("environment 0 depends on the others: %v, %v", firstWorlds[0], firstWorlds[2])
		}
	})
}

func TestRobotsHaveIsaacLabsMasses(t *testing.T) {
	for id, want := range map[string]float64{"Isaac-Ant-Direct": 0.911, "Isaac-Humanoid-Direct": 40.844, flat: 33.341} {
		model, err := find(t, id).Model()
		simtest.Must(t, err)
		var mass float64
		for _, body := range model.Bodies {
			mass += body.Mass
		}
		if !(math.Abs(mass-want) < 0.0005) {
			t.Errorf("%s weighs %g, not %g", id, mass, want)
		}
	}
}

func TestSettingsReachTheModel(t *testing.T) {
	original := find(t, "Isaac-Humanoid-Direct")
	task, err := original.WithPreset("no_self_collision")
	simtest.Must(t, err)
	task, err = task.With("sim.dt", "0.01")
	simtest.Must(t, err)
	model, err := task.Model()
	simtest.Must(t, err)
	if model.Option.Timestep != 0.005 || model.Geoms[1].ConType != 0 || task.EpisodeSteps() != 800 || original.EpisodeSteps() != 960 {
		t.Errorf("timestep %g, contype %d, episodes of %d steps", model.Option.Timestep, model.Geoms[1].ConType, task.EpisodeSteps())
	}
	for _, bad := range [][2]string{{"decimation", "0"}, {"decimation", "1.5"}, {"sim.dt", "-1"}, {"death_cost", "nan"}, {"self_collision", "2"}, {"nope", "1"}} {
		if _, err := task.With(bad[0], bad[1]); err == nil || !strings.Contains(err.Error(), bad[0]) {
			t.Errorf("%s=%s: %v", bad[0], bad[1], err)
		}
	}
}

func TestKernelsCompileForEveryGPU(t *testing.T) {
	for _, task := range All() {
		for _, split := range []bool{false, true} {
			b, err := task.blueprint(true, Config{Split: split})
			simtest.Must(t, err)
			simtest.CompileForGPUs(t, b.program)
		}
	}
}
