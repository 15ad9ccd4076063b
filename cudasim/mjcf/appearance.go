package mjcf

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

// Appearance is what only drawing needs of a model.
type Appearance struct {
	Cameras   []Camera
	Lights    []Light
	Headlight Glow // black when it is off
	Skybox    *Texture
	Near, Far float64 // the depths between which cameras see
}

// finishVisual keeps an element's fault for Appearance to report.
func (a *attributes) finishVisual() {
	a.ignore("name")
	a.element.doc.noteVisual(a.finish())
}

func (l *loader) noteVisual(fault error) { l.visualFault = cmp.Or(l.visualFault, fault) }

// visual reads an attribute of a physical element, in which a fault counts only for drawing.
func (a *attributes) visual(name string, read func(own *attributes)) {
	a.ignore(name)
	own := a.element.read()
	read(own)
	a.element.doc.noteVisual(own.err)
}

// Appearance reads the model's visual content, and reports the faults in it that Compile let pass.
func (m *Model) Appearance() (*Appearance, error) {
	c := m.compiler
	look := &Appearance{
		Cameras: slices.Clone(c.cameras), Lights: slices.Clone(c.lights),
		Headlight: Glow{grey(0.1), grey(0.4), grey(0.5)}, Near: 0.01, Far: 50,
	}
	err := cmp.Or(c.doc.visualFault, look.readSettings(c.doc, m.extent()))
	for i := range look.Cameras {
		err = cmp.Or(err, c.findTarget(&look.Cameras[i].Mounting))
	}
	for i := range look.Lights {
		err = cmp.Or(err, c.findTarget(&look.Lights[i].Mounting))
	}
	for _, assets := range c.doc.root.named("asset") {
		for _, e := range assets.named("texture") {
			if err == nil && look.Skybox == nil && e.attrs["type"] == "skybox" {
				look.Skybox, err = e.texture()
			}
		}
	}
	return look, err
}

func (look *Appearance) readSettings(d *document, extent float64) (err error) {
	headlight := 1
	settings := d.root.named("statistic")
	for _, visual := range d.root.named("visual") {
		settings = append(settings, visual.children...)
	}
	for _, e := range settings {
		a := e.read()
		switch e.tag {
		case "statistic":
			if a.number("extent", &extent); extent <= 0 {
				a.fail("extent must be positive")
			}
		case "headlight":
			look.Headlight.read(a)
			a.integer("active", &headlight)
		case "map":
			a.nonNegative("znear", &look.Near)
			if a.number("zfar", &look.Far); look.Far <= look.Near {
				a.fail("zfar must be beyond znear")
			}
		}
		err = cmp.Or(err, a.err)
	}
	if look.Near, look.Far = look.Near*extent, look.Far*extent; headlight == 0 {
		look.Headlight = Glow{}
	}
	return err
}

// HalfSizes returns those of a box about the geom's frame that holds it. An endless plane's are infinite.
func (m *Model) HalfSizes(g *Geom) mgl64.Vec3 {
	switch s := g.Size; g.Type {
	case Plane:
		return mgl64.Vec3{cmp.Or(s[0], math.Inf(1)), cmp.Or(s[1], math.Inf(1)), 0}
	case HField:
		size := m.Fields[g.Asset].Size
		return mgl64.Vec3{size[0], size[1], max(size[2], size[3])}
	case Sphere:
		return grey(s[0])
	case Capsule:
		return mgl64.Vec3{s[0], s[0], s[0] + s[1]}
	case Cylinder:
		return mgl64.Vec3{s[0], s[0], s[1]}
	default:
		return s
	}
}

// Radius returns that of a sphere about the geom's frame that holds it.
func (m *Model) Radius(g *Geom) float64 {
	half := m.HalfSizes(g)
	switch g.Type {
	case Sphere, Capsule, Ellipsoid:
		return slices.Max(half[:])
	case Cylinder:
		return math.Hypot(half[0], half[2])
	default:
		return half.Len()
	}
}

// extent is the longest side of the box around the model at rest. A plane counts with a tenth of its size.
func (m *Model) extent() float64 {
	poses := m.Poses(m.Qpos0)
	var points []mgl64.Vec3
	for id := 1; id < len(poses); id++ {
		points = append(points, poses[id].Pos, poses[id].Point(m.Bodies[id].Frame.Pos))
	}
	for i := range m.Geoms {
		g := &m.Geoms[i]
		centre, radius := poses[g.Body].Point(g.Pose.Pos), m.Radius(g)
		if g.Type == Plane {
			radius = max(g.Size[0], g.Size[1]) / 10
		}
		points = append(points, centre.Sub(grey(radius)), centre.Add(grey(radius)))
	}
	low, high := mesh.Bounds(points)
	sides := high.Sub(low)
	return max(slices.Max(sides[:]), 1e-5)
}
