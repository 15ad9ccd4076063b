package render

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

// MaxLights limits a model's active lights.
const MaxLights = 100

// scene is what a Config shows of a model.
type scene struct {
	Config
	*mjcf.Appearance
	model     *mjcf.Model
	rest      []mjcf.Pose // of the bodies, at Qpos0
	camera    mjcf.Camera
	shown     []int // geoms
	materials []mjcf.Material
	warnings  []string
}

func newScene(model *mjcf.Model, config Config) (s *scene, err error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	s = &scene{Config: config, model: model, rest: model.Poses(model.Qpos0)}
	if s.Appearance, err = model.Appearance(); err != nil {
		return nil, err
	}
	s.Lights = slices.DeleteFunc(s.Lights, func(l mjcf.Light) bool { return !l.Active || l.Type == mjcf.ImageLight })
	if len(s.Lights) > MaxLights {
		return nil, s.Lights[MaxLights].Source.Errorf("the model has more than the limit of %d lights", MaxLights)
	}
	if err := s.chooseGeoms(); err != nil {
		return nil, err
	}
	return s, s.chooseCamera()
}

func (s *scene) moves(g mjcf.Geom) bool { return s.model.Bodies[g.Body].WeldID != 0 }

func (s *scene) chooseGeoms() error {
	usual := func(g mjcf.Geom) bool { return g.Group <= 2 }
	shows := func(g mjcf.Geom) bool { return slices.Contains(s.Groups, g.Group) }
	if s.Groups == nil {
		shows = usual
		if !slices.ContainsFunc(s.model.Geoms, func(g mjcf.Geom) bool { return s.moves(g) && usual(g) && !g.Invisible }) {
			shows = func(mjcf.Geom) bool { return true }
			s.warnings = append(s.warnings, "no geom that moves is in groups 0 to 2, so all groups are drawn")
		}
	}
	for id, g := range s.model.Geoms {
		if g.Invisible || !shows(g) {
			continue
		}
		material, err := s.model.Material(&g)
		if err != nil {
			return err
		}
		if material.RGBA[3] != 0 {
			s.shown, s.materials = append(s.shown, id), append(s.materials, material)
		}
	}
	return nil
}

func (s *scene) chooseCamera() error {
	names := make([]string, len(s.Cameras))
	for i, camera := range s.Cameras {
		names[i] = cmp.Or(camera.Name, strconv.Itoa(i))
	}
	names = append(names, Overview)
	index := slices.Index(names, cmp.Or(s.Camera, names[0]))
	if number, err := strconv.Atoi(s.Camera); index < 0 && err == nil && number < len(s.Cameras) {
		index = number
	}
	switch {
	case index < 0:
		return refuse("the model has no camera %q; it has %q", s.Camera, strings.Join(names, ", "))
	case index == len(s.Cameras):
		s.aimOverview()
		return s.dress()
	}
	s.camera = s.Cameras[index]
	s.camera.Name = names[index]
	return nil
}

// aimOverview looks down at the moving geoms from the front, and follows a lone robot that can travel.
func (s *scene) aimOverview() {
	const fovY, margin = 45, 1.3
	var points []mgl64.Vec3
	for _, id := range s.shown {
		if g := s.model.Geoms[id]; s.moves(g) {
			centre, reach := s.rest[g.Body].Point(g.Pose.Pos), mgl64.Vec3{1, 1, 1}.Mul(s.model.Radius(&g))
			points = append(points, centre.Sub(reach), centre.Add(reach))
		}
	}
	if len(points) == 0 {
		points = []mgl64.Vec3{{-1, -1, -1}, {1, 1, 1}}
	}
	s.camera = mjcf.Camera{Mounting: mjcf.Mounting{Name: Overview}, FovY: fovY}
	roots := slices.DeleteFunc(slices.Clone(s.model.Bodies), func(b mjcf.Body) bool { return b.JointCount == 0 || s.model.Bodies[b.Parent].Weld != 0 })
	if first := s.model.Joints[0]; len(roots) == 1 && (first.Type == mjcf.Free || first.Type == mjcf.Slide) {
		s.camera.Mode, s.camera.Body = mjcf.TrackCom, first.Body
	}
	low, high := mesh.Bounds(points)
	_, window := s.camera.Window(s.Width, s.Height)
	sides := high.Sub(low)
	distance := margin * slices.Max(sides[:]) / 2 / math.Sin(math.Atan(min(window[0], window[1])))
	turn := mgl64.AnglesToQuat(mgl64.DegToRad(55), 0, mgl64.DegToRad(72), mgl64.ZYX)
	eye := low.Add(high).Mul(0.5).Add(turn.Rotate(mgl64.Vec3{0, 0, distance}))
	s.camera.Pose = s.rest[s.camera.Body].Inverse().Then(mjcf.Pose{Pos: eye, Quat: turn})
	s.Near, s.Far = distance/100, distance*1000
}

// dress adds what the model lacks of overview.xml, and a colour for what moves and has none.
func (s *scene) dress() error {
	stage, err := mjcf.CompileFS(files, "overview.xml")
	if err != nil {
		return err
	}
	lent, err := stage.Appearance()
	if err != nil {
		return err
	}
	if s.Skybox = cmp.Or(s.Skybox, lent.Skybox); len(s.Lights) == 0 {
		s.Lights = lent.Lights
	}
	floor, err := stage.Material(&stage.Geoms[0])
	for i, id := range s.shown {
		switch g, m := s.model.Geoms[id], &s.materials[i]; {
		case m.Texture != nil:
		case g.Type <= mjcf.HField:
			*m = floor
		case s.moves(g) && m.RGBA == mjcf.DefaultRGBA():
			m.RGBA = [4]float64{0.9, 0.55, 0.25, 1}
		}
	}
	return err
}
