package mjcf

import "github.com/go-gl/mathgl/mgl64"

// LightType is numbered as mjtLightType.
type LightType int

// The types of light.
const (
	Spot LightType = iota
	Directional
	PointLight
	ImageLight
)

// Glow is the colours of a light.
type Glow struct{ Ambient, Diffuse, Specular mgl64.Vec3 }

func (g *Glow) read(a *attributes) {
	a.vector("ambient", g.Ambient[:])
	a.vector("diffuse", g.Diffuse[:])
	a.vector("specular", g.Specular[:])
}

func grey(level float64) mgl64.Vec3 { return mgl64.Vec3{level, level, level} }

// Light is a light of OpenGL's classic model.
type Light struct {
	Mounting
	Glow
	Type                LightType
	Active, CastsShadow bool
	Attenuation         mgl64.Vec3 // constant, linear and quadratic
	Cutoff, Exponent    float64    // of a spot's cone; the former in degrees
}

type lightSpec struct {
	Light
	pos, dir mgl64.Vec3
}

func defaultLight() lightSpec {
	return lightSpec{dir: mgl64.Vec3{0, 0, -1}, Light: Light{
		Glow: Glow{Diffuse: grey(0.7), Specular: grey(0.3)}, Active: true, CastsShadow: true,
		Attenuation: mgl64.Vec3{1, 0, 0}, Cutoff: 45, Exponent: 10,
	}}
}

func (s *lightSpec) read(a *attributes) {
	s.Mounting.read(a)
	s.Glow.read(a)
	a.boolean("active", &s.Active)
	a.vector("pos", s.pos[:])
	a.vector("dir", s.dir[:])
	keyword(a, "directional", &s.Type, "false", "true")
	keyword(a, "type", &s.Type, "spot", "directional", "point", "image")
	a.boolean("castshadow", &s.CastsShadow)
	a.vector("attenuation", s.Attenuation[:])
	a.number("cutoff", &s.Cutoff)
	a.number("exponent", &s.Exponent)
	a.ignore("bulbradius", "intensity", "range", "softness", "texture")
}

func (c *compiler) readLight(e placed) {
	a := e.read()
	s := a.class("class", e.class).light
	s.read(a)
	c.mount(&s.Mounting, a, e.frame.Then(Pose{s.pos, turnZTo(direction(a, "dir", s.dir).Mul(-1))}))
	a.finishVisual()
	c.lights = append(c.lights, s.Light)
}
