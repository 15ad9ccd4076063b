package presets

import (
	"cmp"
	"slices"
)

// The components of a microbenchmark.
const (
	Articulation     = "articulation"
	RigidObject      = "rigid_object"
	Collection       = "rigid_object_collection"
	ContactSensor    = "contact_sensor"
	FrameTransformer = "frame_transformer"
	IMU              = "imu"
	PVA              = "pva"
	JointWrench      = "joint_wrench"
	RayCaster        = "ray_caster"
)

var (
	assets  = []string{Articulation, RigidObject, Collection}
	sensors = []string{ContactSensor, FrameTransformer, IMU, PVA, JointWrench, RayCaster}
)

// Components lists the sensors, and then the assets.
func Components() []string { return slices.Concat(sensors, assets) }

// TimesAsset reports whether the spec's component is an asset, and not a sensor.
func (s *Spec) TimesAsset() bool { return slices.Contains(assets, s.Component) }

// ComponentSettings are those whose defaults depend on the component.
type ComponentSettings struct {
	Samples, Warmup, Bodies, Joints int
	Formatter                       string
}

// ComponentSettings fills in Isaac Lab's defaults for the component.
func (s *Spec) ComponentSettings() ComponentSettings {
	defaults := map[string]ComponentSettings{Articulation: {Bodies: 12, Joints: 11}, RigidObject: {Bodies: 1}, Collection: {Bodies: 4}}[s.Component]
	defaults.Samples, defaults.Warmup, defaults.Formatter = 500, 50, "summary"
	if s.TimesAsset() {
		defaults.Samples, defaults.Warmup, defaults.Formatter = 1000, 10, "json"
	}
	return ComponentSettings{
		Samples: cmp.Or(s.NumSteps, defaults.Samples), Warmup: s.Warmup.Or(defaults.Warmup),
		Bodies: s.Bodies.Or(defaults.Bodies), Joints: s.Joints.Or(defaults.Joints), Formatter: cmp.Or(s.Formatter, defaults.Formatter),
	}
}

// Selector is the form in which a writer is told the environments, bodies or joints to change.
type Selector int

// The selectors. All but the first are in device memory.
const (
	HostList Selector = iota
	Int32
	Int64
	Mask
)

// Mode is a way to call an asset's writers.
type Mode struct {
	Name string
	// IsaacLab holds that program's names for it.
	IsaacLab []string
	// Envs selects the environments, and Items the bodies or joints.
	Envs, Items Selector
	// Percent of the environments are chosen at random. Zero is all of them, in order.
	Percent int
}

// All stands for every mode, or every terrain.
const All = "all"

var modes = []Mode{
	{"host_list", []string{"torch_list"}, HostList, HostList, 0},
	{"device_int32", []string{"torch_tensor_int32", "warp_int32", "torch_tensor"}, Int32, Int32, 0},
	{"device_int64", []string{"torch_tensor_int64", "warp_int64"}, Int64, Int64, 0},
	{"device_int32_int64", []string{"torch_tensor_int32_int64", "warp_int32_int64"}, Int32, Int64, 0},
	{"device_int64_int32", []string{"torch_tensor_int64_int32", "warp_int64_int32"}, Int64, Int32, 0},
	{"device_mask", []string{"warp_mask"}, Mask, Mask, 0},
	{"indices_5pct", []string{"tensor_5pct"}, Int32, Int32, 5},
	{"indices_95pct", []string{"tensor_95pct"}, Int32, Int32, 95},
	{"indices_100pct", []string{"tensor_100pct"}, Int32, Int32, 100},
	{"mask_5pct", []string{"mask_5pct"}, Mask, Mask, 5},
	{"mask_95pct", []string{"mask_95pct"}, Mask, Mask, 95},
	{"mask_100pct", []string{"mask_100pct"}, Mask, Mask, 100},
}

func modesNamed(name string) []Mode {
	return slices.DeleteFunc(slices.Clone(modes), func(m Mode) bool {
		return name != All && name != m.Name && !slices.Contains(m.IsaacLab, name)
	})
}

// Modes lists those that the spec asks for.
func (s *Spec) Modes() []Mode { return modesNamed(s.Mode) }

// IsaacLabMode spells the spec's mode for Isaac Lab. One of its own names stays as it was typed.
func (s *Spec) IsaacLabMode() string {
	if chosen := s.Modes(); len(chosen) == 1 && chosen[0].Name == s.Mode {
		return chosen[0].IsaacLab[0]
	}
	return s.Mode
}

func modeNames() []string {
	names := []string{All}
	for _, mode := range modes {
		names = append(names, mode.Name)
	}
	return names
}

var terrains = []string{"plane", "rough"}

// Terrains lists the ray caster's, in the order in which they are timed.
func (s *Spec) Terrains() []string {
	return slices.DeleteFunc(slices.Clone(terrains), func(name string) bool { return s.Terrain != All && s.Terrain != name })
}
