package mjcf

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

// DefaultRGBA returns the colour of a geom that is given none.
func DefaultRGBA() [4]float64 { return [4]float64{0.5, 0.5, 0.5, 1} }

// Material is how a geom's surface looks.
type Material struct {
	RGBA                          [4]float64
	Emission, Specular, Shininess float64
	Texture                       *Texture // nil for a plain colour
	Repeat                        mgl64.Vec2
	Uniform                       bool // the texture repeats by length, and not by the geom's size

	textureName string
}

func defaultMaterial() Material {
	return Material{RGBA: [4]float64{1, 1, 1, 1}, Specular: 0.5, Shininess: 0.5, Repeat: mgl64.Vec2{1, 1}}
}

func (m *Material) read(a *attributes) {
	a.vector("rgba", m.RGBA[:])
	a.number("emission", &m.Emission)
	a.number("specular", &m.Specular)
	a.number("shininess", &m.Shininess)
	a.vector("texrepeat", m.Repeat[:])
	a.boolean("texuniform", &m.Uniform)
	a.word("texture", &m.textureName)
	for _, layer := range a.element.named("layer") {
		if role := layer.attrs["role"]; role == "rgb" || role == "rgba" {
			m.textureName = layer.attrs["texture"]
		}
	}
	a.ignore("name", "reflectance", "metallic", "roughness")
}

func readMaterial(e *element) (Material, error) {
	a := e.read()
	m := a.ownClass().material
	m.read(a)
	return m, a.finish()
}

// findMaterial takes the geom's own material, or else its mesh's, and sees whether the geom is invisible.
func (g *geomSpec) findMaterial(a *attributes) {
	d, name := a.element.doc, g.materialName
	if e := d.assets[label{"mesh", g.mesh}]; name == "" && e != nil {
		name = e.attrs["material"]
	}
	g.Invisible = g.rgba[3] == 0
	if name == "" {
		return
	}
	if g.material = d.assets[label{"material", name}]; g.material == nil {
		d.noteVisual(g.Source.Errorf("<geom>: no material is named %q", name))
		return
	}
	material, _ := readMaterial(g.material)
	g.Invisible = material.RGBA[3] == 0
}

// Material reads a geom's texture. It fails if that, or the geom's mesh or height field, cannot be read.
func (m *Model) Material(g *Geom) (material Material, err error) {
	material = defaultMaterial()
	if g.material != nil {
		material, err = readMaterial(g.material)
	}
	if g.material == nil || g.rgba != DefaultRGBA() {
		material.RGBA = g.rgba
	}
	if err = cmp.Or(err, g.assetFault); err != nil || material.textureName == "" {
		return material, err
	}
	e := g.material.doc.assets[label{"texture", material.textureName}]
	if e == nil {
		return material, g.material.source.Errorf("<material>: no texture is named %q", material.textureName)
	}
	material.Texture, err = e.texture()
	return material, err
}

// TexCoords reads the texture coordinates of a mesh geom's faces. Many meshes have none.
func (m *Model) TexCoords(g *Geom) (_ []mesh.TexCoords, err error) {
	asset := m.compiler.meshes[g.Asset]
	if asset.texCoords == nil {
		asset.texCoords, err = asset.readTexCoords()
	}
	if len(asset.texCoords) != len(m.Meshes[g.Asset].Faces) { // which are a hull's, or the file has changed
		return nil, asset.element.assetError(err)
	}
	return asset.texCoords, nil
}

func (m *meshAsset) readTexCoords() (coords []mesh.TexCoords, err error) {
	a := m.element.read()
	read := map[string]func([]byte) ([]mesh.TexCoords, error){
		".obj": mesh.OBJTexCoords, ".msh": mesh.MSHTexCoords, "model/obj": mesh.OBJTexCoords, "model/vnd.mujoco.msh": mesh.MSHTexCoords,
	}[cmp.Or(a.text("content_type"), strings.ToLower(filepath.Ext(a.text("file"))))]
	if read == nil {
		numbers, _ := a.list("texcoord")
		coords, err = mesh.ByVertex(m.written, numbers)
	} else if raw, readErr := m.element.readAssetFile(); readErr == nil {
		coords, err = read(raw)
	} else {
		err = readErr
	}
	if m.mirrors() {
		for i, c := range coords {
			coords[i] = mesh.TexCoords{c[0], c[2], c[1]}
		}
	}
	return coords, cmp.Or(err, a.err)
}
