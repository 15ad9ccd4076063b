package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

const maxCorners = 256

// ReadOBJ reads a Wavefront file. As in MuJoCo, it takes every vertex, but the faces of the first object or group only.
func ReadOBJ(raw []byte) (Surface, error) { return readOBJ(raw, nil) }

// readOBJ also gathers texture coordinates, if it is given a place for them.
func readOBJ(raw []byte, texture *objTexture) (s Surface, err error) {
	var polygons [][]int
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(raw), "\ufeff"))
	number, firstEnded := 0, false
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		switch {
		case fields[0] == "v":
			err = s.addVertex(fields[1:])
		case fields[0] == "vt" && texture != nil:
			err = texture.addPoint(fields[1:])
		case fields[0] == "o" || fields[0] == "g":
			firstEnded = len(polygons) > 0
		case fields[0] == "f" && !firstEnded:
			var corners []int
			corners, err = readCorners(fields[1:], len(s.Vertices))
			if polygons = append(polygons, corners); texture != nil && err == nil {
				err = texture.addPolygon(corners, fields[1:])
			}
		}
		if err != nil {
			return s, fmt.Errorf("line %d of the OBJ file: %w", number, err)
		}
	}
	if err := s.Check(); err != nil {
		return s, err
	}
	for i, corners := range polygons {
		if slices.Min(corners) < 0 || slices.Max(corners) >= len(s.Vertices) {
			return s, fmt.Errorf("face %d names a vertex that does not exist", i)
		}
		if s.addPolygon(corners); texture != nil {
			texture.cover(i, s.Faces)
		}
	}
	return s, nil
}

func (s *Surface) addVertex(fields []string) error {
	var vertex mgl64.Vec3
	if len(fields) < len(vertex) {
		return errors.New("a vertex needs three numbers; is the file truncated?")
	}
	for i := range vertex {
		value, err := strconv.ParseFloat(fields[i], 32)
		if err != nil {
			return fmt.Errorf("%.20q is not a number", fields[i])
		}
		vertex[i] = value
	}
	if s.Vertices = append(s.Vertices, vertex); len(s.Vertices) > MaxVertices {
		return s.Check()
	}
	return nil
}

// readCorners reads indices that count from 1, or back from the latest vertex.
func readCorners(fields []string, vertices int) ([]int, error) {
	if len(fields) < 3 || len(fields) > maxCorners {
		return nil, fmt.Errorf("a face needs from 3 to %d corners, not %d", maxCorners, len(fields))
	}
	corners := make([]int, len(fields))
	for i, field := range fields {
		field, _, _ = strings.Cut(field, "/")
		index, err := strconv.Atoi(field)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not the number of a vertex", field)
		}
		if corners[i] = index - 1; index < 0 {
			corners[i] = vertices + index
		}
	}
	return corners, nil
}

// addPolygon cuts a quadrilateral along its shorter diagonal, and clips ears off larger polygons.
func (s *Surface) addPolygon(corners []int) {
	at := func(i int) mgl64.Vec3 { return s.Vertices[corners[i%len(corners)]] }
	if len(corners) == 4 && at(0).Sub(at(2)).LenSqr() >= at(1).Sub(at(3)).LenSqr() {
		s.Faces = append(s.Faces, [3]int{corners[0], corners[1], corners[3]}, [3]int(corners[1:]))
		return
	}
	var normal mgl64.Vec3
	for i := range corners {
		normal = normal.Add(at(i).Sub(at(0)).Cross(at(i + 1).Sub(at(0))))
	}
	left := func(from, to, p int) bool { return at(to).Sub(at(from)).Cross(at(p).Sub(at(from))).Dot(normal) > 0 }
	isEar := func(i int) bool {
		ear := left(i, i+1, i+2)
		for p := i + 3; ear && p < i+len(corners); p++ {
			ear = left(i+1, i, p) || left(i+2, i+1, p) || left(i, i+2, p)
		}
		return ear
	}
	// A polygon without an ear is degenerate, and the rest of it becomes a fan.
	for i, misses := 0, 0; len(corners) > 3 && misses < len(corners); i = (i + 1) % len(corners) {
		if misses++; isEar(i) {
			tip := (i + 1) % len(corners)
			s.Faces = append(s.Faces, [3]int{corners[i], corners[tip], corners[(i+2)%len(corners)]})
			corners, misses = slices.Delete(corners, tip, tip+1), 0
		}
	}
	for i := 2; i < len(corners); i++ {
		s.Faces = append(s.Faces, [3]int{corners[0], corners[i-1], corners[i]})
	}
}
