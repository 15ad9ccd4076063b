package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

// mapping is Mapping in textures.cuh.
type mapping int

const (
	planar mapping = iota + 1
	wrapped
	cubic
	byCoordinates
)

const cubeFaces = 6

// look is a geom's material.
type look struct {
	Colour                        mgl64.Vec3
	Emission, Specular, Sharpness float64

	Mapping                mapping
	Texture, Width, Height int        // where its words start, and the size of a face
	Scale                  mgl64.Vec3 // from what the mapping gives to the texture's coordinates
	Density                float64    // texels to a metre
	Coordinates            int        // where a mesh's start among the shapes' floats
}

// classColour gives neighbouring numbers distant hues.
func classColour(class int) mgl64.Vec3 {
	const goldenAngle = 137.508
	c := colorful.Hsv(math.Mod(goldenAngle*float64(class), 360), 0.75, 1-0.2*float64(class%3))
	return mgl64.Vec3{c.R, c.G, c.B}
}

func (c *casting) addLook(g *mjcf.Geom, m mjcf.Material) (err error) {
	added := look{Colour: mgl64.Vec3(m.RGBA[:3]), Emission: m.Emission, Specular: m.Specular, Sharpness: 128 * m.Shininess}
	switch output := c.colour(); {
	case output == Classes:
		added = look{Colour: classColour(g.Body)}
	case output == ConstantDiffuse || output == "":
		added = look{Colour: mgl64.Vec3{0.5, 0.5, 0.5}}
	case m.Texture != nil:
		err = c.mapTexture(&added, g, m)
	}
	c.looks = append(c.looks, added)
	return err
}

// mapTexture follows MuJoCo. A picture repeats over the geom, or over each two metres if the material
// is uniform. It is projected along z onto what has neither a wrapping nor coordinates of its own.
func (c *casting) mapTexture(l *look, g *mjcf.Geom, m mjcf.Material) (err error) {
	t, half := m.Texture, c.model.HalfSizes(g)
	l.Mapping, l.Texture, l.Width, l.Height = planar, c.addTexture(t), t.Width, t.Height
	for i, size := range half {
		if l.Scale[i] = 1; !m.Uniform && size > 0 && size < endless {
			l.Scale[i] = 1 / size
		}
	}
	if t.Type != mjcf.Flat2D {
		l.Mapping, l.Height, l.Density = cubic, t.Width, float64(t.Width)/(2*slices.Max(half[:]))
		return nil
	}
	l.Scale = mgl64.Vec3{l.Scale[0] * m.Repeat[0] / 2, l.Scale[1] * m.Repeat[1] / 2}
	share := l.Scale[0] * l.Scale[1] // of the picture, on a square metre
	var coords []mesh.TexCoords
	if g.Type == mjcf.MeshGeom {
		coords, err = c.model.TexCoords(g)
	}
	if coords != nil || g.Type != mjcf.MeshGeom && g.Type != mjcf.HField && half.Len() < endless {
		l.Mapping, l.Scale = wrapped, mgl64.Vec3{2 * half[0] * l.Scale[0], 2 * half[1] * l.Scale[1]}
	}
	if coords != nil {
		l.Mapping, l.Coordinates = byCoordinates, c.addAsset(asset{"texcoord", g.Asset}, func() []float32 { return flatten(coords) })
		share = coverage(&c.model.Meshes[g.Asset], coords) * l.Scale[0] * l.Scale[1]
	}
	l.Density = math.Sqrt(math.Abs(share) * float64(t.Width*t.Height))
	return err
}

// flatten lists each face's three u, and then its three v.
func flatten(coords []mesh.TexCoords) (floats []float32) {
	for _, corners := range coords {
		for i := range 6 {
			floats = append(floats, float32(corners[i%3][i/3]))
		}
	}
	return floats
}

// coverage is the area that a mesh's faces have in the picture, over their own.
func coverage(m *mjcf.Mesh, coords []mesh.TexCoords) float64 {
	var inPicture, own float64
	for i, face := range m.Faces {
		a, c := m.Vertices[face[0]], coords[i]
		own += m.Vertices[face[1]].Sub(a).Cross(m.Vertices[face[2]].Sub(a)).Len()
		inPicture += math.Abs(mgl64.Mat2FromCols(c[1].Sub(c[0]), c[2].Sub(c[0])).Det())
	}
	if share := inPicture / own; share < math.MaxFloat32 {
		return share
	}
	return 0
}

func wordOf(texel [3]uint8) uint32 {
	return uint32(texel[0]) | uint32(texel[1])<<8 | uint32(texel[2])<<16
}

// addTexture stores a texture once, as Level in textures.cuh describes, and returns where it starts.
func (c *casting) addTexture(t *mjcf.Texture) int {
	if start, known := c.textures[t]; known {
		return start
	}
	levels := levelsOf(t)
	start := len(c.texels)
	c.textures[t], c.texels = start, append(c.texels, make([]uint32, 1+len(levels))...)
	c.texels[start] = uint32(len(levels) - 1)
	for i, l := range levels {
		c.texels[start+1+i] = uint32(len(c.texels) - start)
		c.addTexels(l)
	}
	return start
}

func (c *casting) addTexels(l level) {
	for _, texel := range l.texels {
		c.texels = append(c.texels, wordOf(texel))
	}
}

// level is the faces of a texture at one size.
type level struct {
	width, height int
	texels        [][3]uint8
}

// levelsOf halves a texture until a face is one texel.
func levelsOf(t *mjcf.Texture) []level {
	l := level{t.Width, t.Height, t.Texels}
	if t.Type != mjcf.Flat2D {
		l = level{t.Width, t.Width, slices.Repeat(t.Texels, cubeFaces*t.Width/t.Height)}
	}
	levels := []level{l}
	for l.width*l.height > 1 {
		l = l.halved()
		levels = append(levels, l)
	}
	return levels
}

func (l level) halved() level {
	half := level{width: max(1, l.width/2), height: max(1, l.height/2)}
	for face := range slices.Chunk(l.texels, l.width*l.height) {
		for i := range half.width * half.height {
			row, column := i/half.width*2, i%half.width*2
			upper, lower, next := face[row*l.width:], face[min(row+1, l.height-1)*l.width:], min(column+1, l.width-1)
			var mean [3]uint8
			for k := range mean {
				mean[k] = uint8((int(upper[column][k]) + int(upper[next][k]) + int(lower[column][k]) + int(lower[next][k]) + 2) / 4)
			}
			half.texels = append(half.texels, mean)
		}
	}
	return half
}

// addSky stores the level of the skybox that fits the pixels. One of a single colour is a constant.
func (c *casting) addSky(h *device.Header) {
	var sky level
	var background uint32
	if t := c.Skybox; t != nil && c.colour() != Classes && c.colour() != "" {
		if background = wordOf(t.Texels[0]); slices.ContainsFunc(t.Texels, func(texel [3]uint8) bool { return texel != t.Texels[0] }) {
			levels := levelsOf(t)
			sky = levels[int(mgl64.Clamp(math.Log2(c.pixelSize()[0]*float64(t.Width)/2), 0, float64(len(levels)-1)))]
		}
	}
	h.Constant("BACKGROUND", background)
	h.Constant("SKY_WIDTH", sky.width)
	h.Constant("SKY_TEXELS", len(c.texels))
	c.addTexels(sky)
}
