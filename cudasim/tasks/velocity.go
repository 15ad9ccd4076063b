package tasks

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/terrain"
)

// gait is what a task with velocity commands keeps of one environment.
type gait struct {
	CommandX, CommandY, CommandTurn float32
	Heading                         float32 // that the turning command steers to
	Standing                        bool

	Steps                       int32 // of this episode, whatever its clock pretends
	StepsToCommand, StepsToPush int32
	Row, Column                 int32 // of its tile
}

// gaitArgs is empty for the other tasks.
type gaitArgs struct {
	Gaits  device.Pointer[gait]
	Spawns device.Pointer[float32]
	// Running holds the metrics' sums over this episode. Finished holds those of their values over
	// the episodes that have ended, and then the number of these.
	Running, Finished device.Pointer[float32]
	Succeeded         device.Pointer[bool]
}

type rewardTerm struct{ Weight float64 }

const rewardTag = "Episode_Reward/"

func (t Task) followsCommands() bool { return !t.IsCustom() && t.Settings["commands.period_s"] != nil }

// terrain describes level ground as a single tile.
func (t Task) terrain() (config terrain.Config, rough bool) {
	if t.Settings["terrain.rows"] == nil {
		return terrain.Config{Rows: 1, Columns: 1}, false
	}
	return terrain.Config{
		Rows: t.count("terrain.rows"), Columns: t.count("terrain.columns"), Seed: uint64(t.count("terrain.seed")),
		Graded:     t.Settings["terrain.curriculum"].(bool),
		Difficulty: [2]float64{t.number("terrain.min_difficulty"), t.number("terrain.max_difficulty")},
	}, true
}

func (t Task) layGround(model *mjcf.Model) (spawns []mgl64.Vec3) {
	ground := groundOf(model)
	ground.Friction[0] = t.number("ground_friction")
	config, rough := t.terrain()
	if !rough {
		return []mgl64.Vec3{{}}
	}
	tiles := terrain.Generate(config)
	tiles.Replace(ground, model)
	return tiles.Spawns
}

// metrics lists Isaac Lab's tags, the reward terms first. The kernel knows each one's place by its
// last part in capitals.
func (t Task) metrics() (tags []string) {
	for _, key := range slices.Sorted(maps.Keys(t.Settings)) {
		if term, found := strings.CutPrefix(key, "rewards."); found {
			tags = append(tags, rewardTag+term)
		}
	}
	return append(tags, "Metrics/base_velocity/error_vel_xy", "Metrics/base_velocity/error_vel_yaw",
		"Episode_Termination/base_contact", "Episode_Termination/runaway", "Episode_Termination/time_out")
}

func (t Task) writeGait(h *device.Header, model *mjcf.Model) {
	var terms []rewardTerm
	for place, tag := range t.metrics() {
		h.Constant(constantName(tag[strings.LastIndex(tag, "/")+1:]), place)
		if term, found := strings.CutPrefix(tag, rewardTag); found {
			terms = append(terms, rewardTerm{t.number("rewards." + term)})
		}
	}
	h.Constant("METRICS", len(t.metrics()))
	h.Constant("REWARD_TERMS", len(terms))
	device.Table(h, "rewardTerms", terms)

	for _, group := range slices.Sorted(maps.Keys(t.JointGroups)) {
		var members uint32
		for action, actuator := range model.Actuators {
			if slices.ContainsFunc(t.JointGroups[group], func(word string) bool { return strings.Contains(model.Joints[actuator.Target].Name, word) }) {
				members |= 1 << action
			}
		}
		h.Constant(constantName(group)+"_JOINTS", members)
	}

	tiles, _ := t.terrain()
	h.Constant("TILE_ROWS", tiles.Rows)
	h.Constant("TILE_COLUMNS", tiles.Columns)
	h.Constant("TILE_WIDTH", terrain.TileWidth)
	h.Constant("HAS_CURRICULUM", tiles.Graded)
}

// startGaits does what happens once for each environment: it gets a tile, and its torso a mass.
func (e *Env) startGaits(spawns []mgl64.Vec3, seed uint64) (gaitArgs, error) {
	t, metrics := e.Task, len(e.Task.metrics())
	e.gaits, e.finished = device.Alloc[gait](e.scope, e.Count), device.Alloc[float32](e.scope, e.Count*(metrics+1))
	e.Succeeded = device.Alloc[bool](e.scope, e.Count)
	points, running := device.Alloc[float32](e.scope, 3*len(spawns)), device.Alloc[float32](e.scope, e.Count*metrics)
	if err := e.scope.Err(); err != nil {
		return gaitArgs{}, err
	}
	var coordinates []float64
	for _, spawn := range spawns {
		coordinates = append(coordinates, spawn[:]...)
	}
	args := gaitArgs{e.gaits.Pointer(), points.Pointer(), running.Pointer(), e.finished.Pointer(), e.Succeeded.Pointer()}
	return args, errors.Join(points.Write(0, physics.Float32s(coordinates)), e.gaits.Write(0, t.placeOnTiles(e.Count, seed)), e.weighTorsos(seed))
}

func (t Task) placeOnTiles(envs int, seed uint64) []gait {
	tiles, _ := t.terrain()
	rows := tiles.Rows
	if tiles.Graded {
		rows = min(rows, t.count("terrain.max_start_row")+1)
	}
	gaits, random := make([]gait, envs), rand.New(rand.NewPCG(seed, tileStream))
	for i := range gaits {
		gaits[i].Row, gaits[i].Column = random.Int32N(int32(rows)), int32(i*tiles.Columns/envs)
	}
	return gaits
}

// weighTorsos scales the mass and the inertia of the last of the contact bodies by a log-uniform factor.
func (e *Env) weighTorsos(seed uint64) error {
	least, most := e.Task.number("events.min_torso_mass_factor"), e.Task.number("events.max_torso_mass_factor")
	torso := e.Model.BodyNamed(e.Task.ContactBodies[len(e.Task.ContactBodies)-1])
	values, err := e.Parameters.ReadAll()
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(seed, massStream))
	for row := range slices.Chunk(values, len(values)/e.Count) {
		factor := float32(least * math.Pow(most/least, random.Float64()))
		for _, kind := range e.Task.varying() {
			for i := range kind.Width() {
				row[e.Plan.ParameterStart(kind)+torso*kind.Width()+i] *= factor
			}
		}
	}
	return e.Parameters.Write(0, values)
}

func (t Task) varying() []physics.Parameter {
	if !t.followsCommands() {
		return nil
	}
	return []physics.Parameter{physics.Mass, physics.Inertia}
}

// Metrics returns the means, by Isaac Lab's tags, over the episodes that have ended since the last
// call. It is empty if none has, and for a task without metrics.
func (e *Env) Metrics() (map[string]float64, error) {
	if !e.Task.followsCommands() {
		return nil, nil
	}
	finished, err := e.finished.ReadAll()
	tags := e.Task.metrics()
	sums := make([]float64, len(tags)+1)
	for row := range slices.Chunk(finished, len(sums)) {
		for i, value := range row {
			sums[i] += float64(value)
		}
	}
	episodes := sums[len(tags)]
	if err != nil || episodes == 0 {
		return nil, err
	}
	means := map[string]float64{}
	for i, tag := range tags {
		means[tag] = sums[i] / episodes
	}
	if tiles, _ := e.Task.terrain(); tiles.Graded {
		var gaits []gait
		gaits, err = e.gaits.ReadAll()
		for _, g := range gaits {
			means["Curriculum/terrain_levels"] += float64(g.Row) / float64(e.Count)
		}
	}
	clear(finished)
	return means, errors.Join(err, e.finished.Write(0, finished))
}
