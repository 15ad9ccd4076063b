package mjcf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

type meshSpec struct {
	scale     mgl64.Vec3
	inertia   meshInertia
	hullLimit int
	reference Pose
}

func defaultMesh() meshSpec { return meshSpec{scale: mgl64.Vec3{1, 1, 1}, hullLimit: -1} }

func (s *meshSpec) read(a *attributes) {
	a.vector("scale", s.scale[:])
	keyword(a, "inertia", &s.inertia, "legacy", "convex", "exact", "shell")
	if a.integer("maxhullvert", &s.hullLimit); s.hullLimit != -1 && s.hullLimit < 4 {
		a.fail("maxhullvert must be -1, or at least 4")
	}
}

func readMeshSpec(a *attributes) meshSpec {
	s := a.ownClass().mesh
	s.read(a)
	quat := [4]float64{1}
	a.vector("refpos", s.reference.Pos[:])
	a.vector("refquat", quat[:])
	s.reference.Quat = unitQuat(quat[:])
	a.ignore("name", "file", "content_type", "vertex", "face", "builtin", "params", "normal", "texcoord", "smoothnormal", "material")
	return s
}

// meshAsset is a mesh that a geom uses.
type meshAsset struct {
	meshSpec
	written   mesh.Surface // before scaling
	hull      [][3]int
	frame     Pose // of the compiled vertices, in the geom as it is written
	matter    lump
	low, high mgl64.Vec3 // of the compiled vertices
	err       error      // counts only if physics needs the mesh
	hashed    bool
	element   *element
	texCoords []mesh.TexCoords // once they have been read
}

var errNotSupported = errors.New("is not supported")

var meshReaders = map[string]func([]byte) (mesh.Surface, error){
	".stl": mesh.ReadSTL, ".obj": mesh.ReadOBJ, ".msh": mesh.ReadMSH,
	"model/stl": mesh.ReadSTL, "model/obj": mesh.ReadOBJ, "model/vnd.mujoco.msh": mesh.ReadMSH,
}

func readSurface(a *attributes) (s mesh.Surface, err error) {
	file := a.text("file")
	if file == "" {
		return inlineSurface(a)
	}
	read := meshReaders[cmp.Or(a.text("content_type"), strings.ToLower(filepath.Ext(file)))]
	if read == nil {
		return s, fmt.Errorf("a file other than STL, OBJ or MSH %w", errNotSupported)
	}
	raw, err := a.element.readAssetFile()
	if err != nil {
		return s, err
	}
	return read(raw)
}

func inlineSurface(a *attributes) (s mesh.Surface, err error) {
	if builtin := a.text("builtin"); builtin != "" && builtin != "none" {
		return s, fmt.Errorf("builtin %w", errNotSupported)
	}
	coordinates, _ := a.list("vertex")
	indices, _ := a.list("face")
	if a.err != nil || len(coordinates)%3+len(indices)%3 != 0 {
		return s, errors.New("vertex and face each take finite numbers in threes")
	}
	for vertex := range slices.Chunk(coordinates, 3) {
		s.Vertices = append(s.Vertices, rounded(mgl64.Vec3(vertex)))
	}
	for face := range slices.Chunk(indices, 3) {
		s.Faces = append(s.Faces, [3]int{int(face[0]), int(face[1]), int(face[2])})
	}
	return s, s.Check()
}

func rounded(v mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{float64(float32(v[0])), float64(float32(v[1])), float64(float32(v[2]))}
}

// load reads a mesh, scales it, and moves it to its centre of mass and principal axes.
func (m *meshAsset) load(e *element, into *Mesh) (err error) {
	a := e.read()
	m.meshSpec, m.frame = readMeshSpec(a), Identity()
	if m.written, err = readSurface(a); err != nil {
		return err
	}
	faces := m.outward(m.written.Faces)
	if len(faces) == 0 || m.inertia == convexInertia {
		if err := m.findHull(); err != nil {
			return err
		}
		if len(faces) == 0 {
			faces = m.hull
		}
	}
	vertices := make([]mgl64.Vec3, len(m.written.Vertices))
	for i, vertex := range m.written.Vertices {
		vertices[i] = mgl64.Diag3(m.scale).Mul3x1(m.reference.Inverse().Point(vertex))
	}
	weighed := mesh.Surface{Vertices: vertices, Faces: faces}
	if err := weighed.Check(); err != nil {
		return err
	}
	if m.inertia == convexInertia {
		weighed.Faces = m.hull
	}
	if m.frame, m.matter, err = m.inertia.weigh(weighed); err != nil {
		return err
	}
	for i, vertex := range vertices {
		vertices[i] = m.frame.Inverse().Point(vertex)
	}
	m.low, m.high = mesh.Bounds(vertices)
	for i, vertex := range vertices {
		vertices[i] = rounded(vertex)
	}
	into.Vertices, into.Faces = vertices, faces
	return nil
}

func (s *meshSpec) mirrors() bool { return s.scale[0]*s.scale[1]*s.scale[2] < 0 }

// outward turns faces over where the scale is a reflection.
func (m *meshAsset) outward(faces [][3]int) [][3]int {
	if m.mirrors() {
		faces = slices.Clone(faces)
		for i, face := range faces {
			faces[i] = [3]int{face[0], face[2], face[1]}
		}
	}
	return faces
}

func (m *meshAsset) findHull() (err error) {
	if m.hull == nil {
		m.hull, err = mesh.Hull(m.written.Vertices, m.hullLimit)
		m.hull = m.outward(m.hull)
	}
	return err
}

// useMesh places and sizes a geom by its mesh, and returns its matter.
func (c *compiler) useMesh(a *attributes, g *geomSpec, weighs, collides bool) (lump, error) {
	e, index := c.asset(a, "mesh", g.mesh)
	if e == nil {
		return lump{}, nil
	}
	if c.meshes[index] == nil {
		c.meshes[index] = &meshAsset{element: e}
		c.meshes[index].err = c.meshes[index].load(e, &c.Meshes[index])
	}
	m := c.meshes[index]
	err := m.err
	if g.Type == MeshGeom {
		if g.Asset = index; collides && err == nil {
			err = m.findHull()
			c.Meshes[index].Hull = m.hull
		}
	}
	if errors.Is(err, errNotSupported) && (weighs || collides) {
		e.refuse("<mesh>: %v", err)
		g.standIn()
		return g.primitive(a), nil
	}
	if err != nil {
		return lump{}, e.assetError(err)
	}
	if (weighs || collides) && !m.hashed {
		m.hashed = true
		_, _ = c.doc.hash.Write(m.written.Bytes())
	}
	g.Pose = g.Pose.Then(m.frame)
	if g.Type != MeshGeom {
		m.fit(g, a.settings().fitToBox)
		return g.primitive(a), nil
	}
	if g.hollow {
		a.fail(`a mesh takes inertia="shell" in its asset, not shellinertia`)
	}
	for i := range g.shape.size {
		g.shape.size[i] = max(-m.low[i], m.high[i])
	}
	return m.matter, nil
}

// fit sizes a primitive by the box around the mesh, or else by the box with the same inertia.
func (m *meshAsset) fit(g *geomSpec, bounding bool) {
	var box mgl64.Vec3
	for i, moment := range m.matter.moments {
		box[i] = math.Sqrt(max(0, 1.5*(m.matter.moments.Dot(mgl64.Vec3{1, 1, 1})-2*moment)))
	}
	ball, radius := (box[0]+box[1]+box[2])/3, (box[0]+box[1])/2
	caps := radius / 2
	if bounding {
		box, g.Pose.Pos = m.high.Sub(m.low).Mul(0.5), g.Pose.Point(m.high.Add(m.low).Mul(0.5))
		ball, radius = slices.Max(box[:]), max(box[0], box[1])
		caps = radius
	}
	switch g.Type {
	case Sphere:
		box = mgl64.Vec3{ball}
	case Capsule:
		box = mgl64.Vec3{radius, max(0, box[2]-caps)}
	case Cylinder:
		box = mgl64.Vec3{radius, box[2]}
	}
	g.shape.size = box.Mul(g.fitScale)
}
