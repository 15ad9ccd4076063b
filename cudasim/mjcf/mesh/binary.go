// Package mesh reads triangle meshes as MuJoCo does, and finds their convex hulls.
package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// MaxVertices limits one mesh.
const MaxVertices = 1 << 22

// Surface is a set of triangles. Its coordinates are float32 values.
type Surface struct {
	Vertices []mgl64.Vec3
	Faces    [][3]int
}

// Check reports what keeps a surface from being used.
func (s Surface) Check() error {
	if n := len(s.Vertices); n < 4 || n > MaxVertices {
		return fmt.Errorf("a mesh needs from 4 to %d vertices, not %d", MaxVertices, n)
	}
	for i, vertex := range s.Vertices {
		if !(vertex.Len() < 1<<30) {
			return fmt.Errorf("vertex %d is not finite, or too far away", i)
		}
	}
	for i, face := range s.Faces {
		if min(face[0], face[1], face[2]) < 0 || max(face[0], face[1], face[2]) >= len(s.Vertices) {
			return fmt.Errorf("face %d names a vertex that does not exist", i)
		}
	}
	return nil
}

// Bytes returns all of a surface's numbers, for a hash.
func (s Surface) Bytes() []byte {
	raw := binary.LittleEndian.AppendUint32(nil, uint32(len(s.Vertices)))
	for _, vertex := range s.Vertices {
		for _, x := range vertex {
			raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(float32(x)))
		}
	}
	for _, face := range s.Faces {
		for _, index := range face {
			raw = binary.LittleEndian.AppendUint32(raw, uint32(index))
		}
	}
	return raw
}

// word returns the i-th 32-bit integer.
func word(raw []byte, i int) int { return int(int32(binary.LittleEndian.Uint32(raw[4*i:]))) }

func point(raw []byte) (p mgl64.Vec3) {
	for i := range p {
		p[i] = float64(math.Float32frombits(uint32(word(raw, i))))
	}
	return p
}

// ReadSTL reads a binary STL file, and merges the vertices that its triangles share.
func ReadSTL(raw []byte) (s Surface, err error) {
	const header, record = 84, 50
	count := 0
	if len(raw) >= header {
		count = word(raw, 20)
	}
	if size := header + record*count; size != len(raw) {
		if bytes.Contains(raw[:min(len(raw), 512)], []byte("facet normal")) {
			return s, errors.New("this is a text STL file; MuJoCo's models take binary ones")
		}
		return s, fmt.Errorf("the STL file is truncated or damaged: it has %d bytes, and its header implies %d", len(raw), size)
	}
	seen := map[mgl64.Vec3]int{}
	s.Faces = make([][3]int, count)
	for i := 0; i < count && len(s.Vertices) <= MaxVertices; i++ {
		for corner := range 3 {
			vertex := point(raw[header+record*i+12*(corner+1):])
			index, known := seen[vertex]
			if !known {
				index, seen[vertex], s.Vertices = len(s.Vertices), len(s.Vertices), append(s.Vertices, vertex)
			}
			s.Faces[i][corner] = index
		}
	}
	return s, s.Check()
}

// ReadMSH reads MuJoCo's own binary format: four counts, then vertices, normals, texture coordinates and faces.
func ReadMSH(raw []byte) (s Surface, err error) {
	damaged := errors.New("the MSH file is truncated or damaged")
	if len(raw) < 16 {
		return s, damaged
	}
	vertices, normals, coordinates, faces := word(raw, 0), word(raw, 1), word(raw, 2), word(raw, 3)
	firstFace := 4 + 3*vertices + 3*normals + 2*coordinates
	if min(vertices, normals, coordinates, faces) < 0 || len(raw) != 4*(firstFace+3*faces) {
		return s, damaged
	}
	for i := range vertices {
		s.Vertices = append(s.Vertices, point(raw[16+12*i:]))
	}
	for i := range faces {
		at := firstFace + 3*i
		s.Faces = append(s.Faces, [3]int{word(raw, at), word(raw, at+1), word(raw, at+2)})
	}
	return s, s.Check()
}
