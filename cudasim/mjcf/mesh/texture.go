package mesh

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// TexCoords holds the points of a texture at a face's corners. They count from its top left.
type TexCoords [3]mgl64.Vec2

// ByVertex gives each face the points of its vertices, of which there are two numbers each.
func ByVertex(s Surface, numbers []float64) ([]TexCoords, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	if len(numbers) != 2*len(s.Vertices) {
		return nil, errors.New("texture coordinates are two numbers for each vertex")
	}
	coords := make([]TexCoords, len(s.Faces))
	for i, face := range s.Faces {
		for corner, vertex := range face {
			coords[i][corner] = mgl64.Vec2(numbers[2*vertex:])
		}
	}
	return coords, nil
}

// MSHTexCoords returns the coordinates of ReadMSH's faces, if the file has any.
func MSHTexCoords(raw []byte) ([]TexCoords, error) {
	s, err := ReadMSH(raw)
	if err != nil {
		return nil, err
	}
	numbers := make([]float64, 2*word(raw, 2))
	for i := range numbers {
		numbers[i] = float64(math.Float32frombits(uint32(word(raw, 4+3*word(raw, 0)+3*word(raw, 1)+i))))
	}
	return ByVertex(s, numbers)
}

// OBJTexCoords returns the coordinates of ReadOBJ's faces, if the file has any.
func OBJTexCoords(raw []byte) ([]TexCoords, error) {
	var texture objTexture
	if _, err := readOBJ(raw, &texture); err != nil || len(texture.points) == 0 {
		return nil, err
	}
	return texture.faces, nil
}

type objTexture struct {
	points   []mgl64.Vec2
	polygons [][]objCorner
	faces    []TexCoords
}

type objCorner struct {
	vertex int
	point  mgl64.Vec2
}

func (t *objTexture) addPoint(fields []string) (err error) {
	var point mgl64.Vec2
	for i, field := range fields[:min(len(fields), len(point))] {
		if point[i], err = strconv.ParseFloat(field, 32); err != nil {
			return fmt.Errorf("%.20q is not a number", field)
		}
	}
	t.points = append(t.points, mgl64.Vec2{point[0], 1 - point[1]})
	return nil
}

func (t *objTexture) addPolygon(vertices []int, fields []string) error {
	corners := make([]objCorner, len(fields))
	for i, field := range fields {
		corners[i].vertex = vertices[i]
		if parts := strings.Split(field, "/"); len(parts) > 1 && parts[1] != "" {
			index, err := strconv.Atoi(parts[1])
			if index < 0 {
				index += len(t.points) + 1
			}
			if err != nil || index < 1 || index > len(t.points) {
				return fmt.Errorf("%.20q is not the number of a texture coordinate", parts[1])
			}
			corners[i].point = t.points[index-1]
		}
	}
	t.polygons = append(t.polygons, corners)
	return nil
}

// cover serves the faces that one more polygon has been cut into.
func (t *objTexture) cover(polygon int, faces [][3]int) {
	for _, face := range faces[len(t.faces):] {
		var coords TexCoords
		for _, corner := range t.polygons[polygon] {
			for i, vertex := range face {
				if vertex == corner.vertex {
					coords[i] = corner.point
				}
			}
		}
		t.faces = append(t.faces, coords)
	}
}
