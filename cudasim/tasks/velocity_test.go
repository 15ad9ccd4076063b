package tasks

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

const flat, rough = "Isaac-Velocity-Flat-G1", "Isaac-Velocity-Rough-G1"

// with applies KEY=VALUE settings.
func with(t *testing.T, task Task, settings ...string) Task {
	t.Helper()
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		var err error
		task, err = task.With(key, value)
		simtest.Must(t, err)
	}
	return task
}

func editGaits(t *testing.T, env *Env, edit func(i int, g *gait)) {
	t.Helper()
	gaits := read(t, env.gaits)
	for i := range gaits {
		edit(i, &gaits[i])
	}
	simtest.Must(t, env.gaits.Write(0, gaits))
}

func TestAnEpisodeStartsAtRandom(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, find(t, flat), Config{Seed: 1})
		qpos, qvel, observations := simtest.Rows(read(t, env.Qpos), env.Count), simtest.Rows(read(t, env.Qvel), env.Count), simtest.Rows(read(t, env.Observations), env.Count)
		simtest.Near(t, "joints", qpos[9][7:], physics.Float32s(env.Model.Keyframes[0].Qpos[7:]), 0)
		checkUniform(t, "y", qpos, 1, 0, 0.5)
		checkUniform(t, "rise", qvel, 2, 0, 0.5)
		checkUniform(t, "spin", qvel, 5, 0, 0.5)
		checkUniform(t, "noisy gravity", observations, 8, -1, 0.05)
		checkUniform(t, "noisy position", observations, 12, 0, 0.01)
		checkUniform(t, "noisy joint velocity", observations, 69, 0, 1.5)

		var drawn, commands [][]float32
		parameters, torso := simtest.Rows(read(t, env.Parameters), env.Count), env.Model.BodyNamed("torso_link")
		for i, g := range read(t, env.gaits) {
			yaw, mass := 2*math.Atan2(float64(qpos[i][6]), float64(qpos[i][3])), float64(parameters[i][env.Plan.ParameterStart(physics.Mass)+torso])
			forward := math.Cos(yaw)*float64(qvel[i][0]) + math.Sin(yaw)*float64(qvel[i][1])
			drawn = append(drawn, []float32{
				float32(yaw), float32(math.Log(mass / 7.818)), g.Heading, float32(g.StepsToPush), observations[i][0] - float32(forward), observations[i][5] - qvel[i][5],
			})
			if !g.Standing {
				commands = append(commands, observations[i][9:12])
			} else {
				simtest.Near(t, "standing command", observations[i][9:12], make([]float32, 3), 0)
			}
		}
		for column, spread := range [][2]float64{{0, 3.14}, {0, math.Log(1.25)}, {0, math.Pi}, {625, 125}, {0, 0.1}, {0, 0.2}} {
			checkUniform(t, "yaw, mass, heading, push time or noise", drawn, column, spread[0], spread[1])
		}
		checkUniform(t, "forward command", commands, 0, 0.5, 0.5)
		checkUniform(t, "sideways command", commands, 1, 0, 0.5)
		if standing := env.Count - len(commands); standing < 55 || standing > 110 {
			t.Errorf("%d robots stand, where 82 are expected", standing)
		}
	})
}

// unfailing never ends an episode, as no force reaches its threshold.
func unfailing(t *testing.T) Task {
	return with(t, find(t, flat), "sensors.contact_threshold=1e6", "episode_length_s=100", "commands.standing_share=0")
}

func TestCommandsAndPushesComeOnTime(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, unfailing(t), Config{Envs: 2})
		before := read(t, env.gaits)[1]
		due, pushes := int(before.StepsToPush), 0
		for step := 1; step <= 1500; step++ {
			simtest.Must(t, env.Step())
			g := read(t, env.gaits)[1]
			if drawn := g.CommandX != before.CommandX && g.Heading != before.Heading; drawn != (step%500 == 0) {
				t.Fatalf("step %d: new command = %v", step, drawn)
			}
			if pushed := g.StepsToPush > before.StepsToPush; pushed != (step == due) {
				t.Fatalf("step %d: pushed = %v, due at %d", step, pushed, due)
			} else if pushed {
				due, pushes = step+int(g.StepsToPush), pushes+1
			}
			before = g
		}
		if pushes < 2 {
			t.Errorf("%d pushes in 30 s", pushes)
		}
	})
}

func TestAPushAddsToTheLevelVelocityAlone(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		pushed, calm := newEnv(t, d, find(t, flat), Config{Envs: 2048}), newEnv(t, d, find(t, flat), Config{Envs: 2048})
		editGaits(t, pushed, func(_ int, g *gait) { g.StepsToPush = 1 })
		simtest.Must(t, errors.Join(pushed.Step(), calm.Step()))
		added := read(t, pushed.Qvel)
		for i, velocity := range read(t, calm.Qvel) {
			added[i] -= velocity
		}
		rows := simtest.Rows(added, pushed.Count)
		checkUniform(t, "x", rows, 0, 0, 0.5)
		checkUniform(t, "y", rows, 1, 0, 0.5)
		simtest.Near(t, "the rest", rows[7][2:], make([]float32, 33), 0)
	})
}

func TestTheCurriculumPromotesAndDemotes(t *testing.T) {
	cases := []struct {
		row             int32
		walked, command float32
		want            int32 // or -1 for any row
	}{{3, 4.1, 1, 4}, {3, 3.9, 0.4, 2}, {3, 3.9, 0.38, 3}, {3, 0, 0, 3}, {0, 1, 1, 0}, {8, 9, 1, 9}, {9, 4.1, 1, -1}}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, find(t, rough), Config{Envs: 100 * len(cases)})
		centre := func(g gait) []float32 { return []float32{8*float32(g.Row) - 36, 8*float32(g.Column) - 76} }
		startRows, clocks := map[int32]bool{}, read(t, env.clocks)
		editGaits(t, env, func(i int, g *gait) {
			c := cases[i%len(cases)]
			startRows[g.Row], g.Row, g.CommandX, clocks[i].EpisodeSteps = true, c.row, c.command, 999
			simtest.Must(t, env.Qpos.Write(36*i, []float32{centre(*g)[0] + 0.6*c.walked, centre(*g)[1] - 0.8*c.walked, 5}))
		})
		simtest.Must(t, errors.Join(env.clocks.Write(0, clocks), env.Step()))
		scene, err := env.Task.Compile()
		simtest.Must(t, err)
		spawns := scene.spawns
		qpos, redrawn, level := simtest.Rows(read(t, env.Qpos), env.Count), map[int32]bool{}, 0.0
		for i, g := range read(t, env.gaits) {
			if c := cases[i%len(cases)]; c.want < 0 {
				redrawn[g.Row] = true
			} else if g.Row != c.want {
				t.Fatalf("%+v leads to row %d", c, g.Row)
			}
			if int(g.Column) != 20*i/env.Count || !(simtest.Distance(qpos[i][:2], centre(g)) < math.Sqrt(0.5)) {
				t.Fatalf("environment %d starts at %v, on row %d and column %d", i, qpos[i][:2], g.Row, g.Column)
			}
			simtest.Near(t, "height", qpos[i][2:3], []float32{float32(spawns[20*g.Row+g.Column].Z() + 0.793)}, 1e-6)
			level += float64(g.Row) / float64(env.Count)
		}
		if len(startRows) != 6 || !startRows[5] || len(redrawn) != 10 || !redrawn[9] {
			t.Errorf("robots start in rows %v, and go from the last to %v", startRows, redrawn)
		}
		metrics, err := env.Metrics()
		again, errAgain := env.Metrics()
		simtest.Must(t, errors.Join(err, errAgain))
		got := []float64{metrics["Curriculum/terrain_levels"], metrics["Episode_Termination/time_out"], metrics["Episode_Termination/base_contact"], float64(len(again))}
		simtest.Near(t, "metrics", got, []float64{level, 1, 0, 0}, 1e-9)
	})
}

// soundMetrics fails if a world has diverged.
func soundMetrics(t *testing.T, env *Env) map[string]float64 {
	t.Helper()
	totals, err := env.Totals()
	metrics, metricsErr := env.Metrics()
	simtest.Must(t, errors.Join(err, metricsErr))
	if totals.Diverged > 0 {
		t.Errorf("%d worlds have diverged", totals.Diverged)
	}
	return metrics
}

func TestRandomActionsOnRoughGroundStaySound(t *testing.T) {
	for name, solver := range map[string]mjcf.Solver{"newton": mjcf.Newton, "cg": mjcf.CG, "pgs": mjcf.PGS} {
		t.Run(name, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				task := find(t, rough)
				task.Solver = solver
				env := newEnv(t, d, task, Config{Envs: 10, Seed: 3})
				editGaits(t, env, func(_ int, g *gait) { g.Row = 9 })
				simtest.Must(t, env.Reset())
				stepRandomly(t, env, map[bool]int{true: 2000, false: 200}[solver == mjcf.Newton])
				if metrics := soundMetrics(t, env); metrics["Episode_Termination/base_contact"] != 1 {
					t.Error(metrics)
				}
			})
		})
	}
}

// Without the runaway's end, MuJoCo blows up too in most episodes of such actions.
func TestWildActionsEndEpisodesBeforeTheyDiverge(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, find(t, flat), Config{Envs: 16})
		random, actions := rand.New(rand.NewPCG(1, 0)), make([]float32, env.Actions.Len())
		for range 200 {
			for i := range actions {
				actions[i] = float32(20 * random.NormFloat64())
			}
			simtest.Must(t, errors.Join(env.Actions.Write(0, actions), env.Step()))
			for i, terminated := range read(t, env.Terminated) {
				if reward := read(t, env.Rewards)[i]; !(reward > -20) || terminated && reward > -4 {
					t.Fatalf("reward %g, terminated = %v", reward, terminated)
				}
			}
		}
		if metrics := soundMetrics(t, env); !(metrics["Episode_Termination/runaway"] > 0.5) {
			t.Error(metrics)
		}
	})
}

func TestPlayIsUndisturbed(t *testing.T) {
	task := find(t, rough).ForPlay()
	tiles, _ := task.terrain()
	if task.Settings["observation_noise"] != false || task.number("events.push_velocity") != 0 || tiles.Graded || tiles.Rows*tiles.Columns != 25 {
		t.Errorf("%v", task.Settings)
	}
	if !slices.ContainsFunc(task.placeOnTiles(100, 0), func(g gait) bool { return g.Row == 4 }) {
		t.Error("no robot starts in the last row")
	}
}
