package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
	"github.com/simbench/simbench/cudasim/internal/raydata"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// A team casts the rays of a tile, and stacks a span of one plane.
const (
	tileWidth, tileHeight = 32, 16
	spanPixels            = 2048
)

func (c Config) tiles() int { return divide.Up(c.Width, tileWidth) * divide.Up(c.Height, tileHeight) }
func (c Config) spans() int { return divide.Up(c.pixels(), spanPixels) }

// shape is a geom as rays meet it.
type shape struct {
	Number int // in the model
	Shape  mjcf.GeomType
	Size   mgl64.Vec3
	// Where a mesh or a height field starts among the shapes' floats, and the rest of a height field.
	Data          int
	Rows, Columns int
	Depth         float64
}

type lamp struct {
	Type                                    mjcf.LightType
	Ambient, Diffuse, Specular, Attenuation mgl64.Vec3
	Cutoff, Exponent                        float64 // the former as a cosine
	CastsShadow, Shines                     bool
}

// casting is a scene's tables and bulk data.
type casting struct {
	*scene
	shapes []shape
	looks  []look
	floats []float32
	texels []uint32

	assets   map[asset]int // where each starts in floats
	textures map[*mjcf.Texture]int
}

type asset struct {
	kind  string
	index int
}

func newCasting(s *scene) (*casting, error) {
	c := &casting{scene: s, assets: map[asset]int{}, textures: map[*mjcf.Texture]int{}}
	for i, id := range s.shown {
		c.addShape(id)
		if err := c.addLook(&s.model.Geoms[id], s.materials[i]); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// addAsset stores an asset's floats once, from a multiple of 16, and returns where they start.
func (c *casting) addAsset(key asset, floats func() []float32) int {
	if _, known := c.assets[key]; !known {
		c.floats = append(c.floats, make([]float32, -len(c.floats)&15)...)
		c.assets[key], c.floats = len(c.floats), append(c.floats, floats()...)
	}
	return c.assets[key]
}

func (c *casting) addShape(id int) {
	g := &c.model.Geoms[id]
	added := shape{Number: id, Shape: g.Type, Size: g.Size}
	switch g.Type {
	case mjcf.MeshGeom:
		added.Data = c.addAsset(asset{"mesh", g.Asset}, func() []float32 { return raydata.BoxTree(&c.model.Meshes[g.Asset]) })
	case mjcf.HField:
		f := &c.model.Fields[g.Asset]
		added.Size, added.Depth, added.Rows, added.Columns = mgl64.Vec3(f.Size[:3]), f.Size[3], f.Rows, f.Columns
		added.Data = c.addAsset(asset{"hfield", g.Asset}, func() []float32 { return raydata.PeakedGrid(f) })
	}
	c.shapes = append(c.shapes, added)
}

// lamps lists the lights, and then the headlight if it is on.
func (c *casting) lamps() (lamps []lamp) {
	lights := c.Lights
	if c.Headlight != (mjcf.Glow{}) {
		lights = append(slices.Clip(lights), mjcf.Light{Glow: c.Headlight, Type: mjcf.Directional})
	}
	for _, l := range lights {
		cutoff := max(0, math.Cos(mgl64.DegToRad(l.Cutoff)))
		lamps = append(lamps, lamp{l.Type, l.Ambient, l.Diffuse, l.Specular, l.Attenuation, cutoff, l.Exponent, l.CastsShadow, l.Specular != mgl64.Vec3{}})
	}
	return lamps
}

func (c *casting) program(team int) (device.Program, error) {
	program, err := device.NewProgram("renderer", "cast.cu", files, physics.Sources())
	if err != nil {
		return program, err
	}
	var shapes, mappings int
	for i := range c.shapes {
		shapes, mappings = shapes|1<<c.shapes[i].Shape, mappings|1<<c.looks[i].Mapping
	}
	var h device.Header
	h.Constant("SHAPES", shapes)
	h.Constant("MAPPINGS", mappings)
	h.Constant("SHADING", slices.Index(shadings, c.colour()))
	h.Constant("SHADOWS", c.Shadows)
	h.Constant("LAMPS", len(c.lamps()))
	h.Constant("CHANNELS", c.planes(c.colour()))
	h.Constant("WANTS_DEPTH", c.wants(Depth))
	h.Constant("WANTS_GEOMS", c.wants(Segmentation))
	h.Constant("FRAMES", c.Frames)
	h.Constant("RING", c.slots())
	h.Constant("TILE_WIDTH", tileWidth)
	h.Constant("TILE_HEIGHT", tileHeight)
	h.Constant("TILES", c.tiles())
	h.Constant("SPAN_PIXELS", spanPixels)
	h.Constant("SPANS", c.spans())
	c.addSky(&h)
	device.Table(&h, "geoms", c.shapes)
	device.Table(&h, "looks", c.looks)
	device.Table(&h, "lamps", c.lamps())
	device.Declare[castArgs](&h)
	program.Files["scene.h"], program.Files["looks.h"] = c.header().String(), h.String()
	return program, program.SetTarget(device.Target{Team: team, ResidentWarps: 32})
}
