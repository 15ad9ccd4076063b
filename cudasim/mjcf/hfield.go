package mjcf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

func readFieldSpec(a *attributes) (f HeightField) {
	a.integer("nrow", &f.Rows)
	a.integer("ncol", &f.Columns)
	if a.vector("size", f.Size[:]); slices.Min(f.Size[:]) <= 0 {
		a.fail("size takes four positive numbers")
	}
	a.ignore("name", "file", "content_type", "elevation")
	return f
}

// allocate charges the grid to what is left of MaxHeights.
func (f *HeightField) allocate(rows, columns int, left *int) error {
	if min(rows, columns) < 2 {
		return errors.New("it needs at least two rows and two columns")
	}
	if rows > *left/columns {
		return fmt.Errorf("the model has more than the limit of %d heights", MaxHeights)
	}
	*left -= rows * columns
	f.Rows, f.Columns, f.Heights = rows, columns, make([]float32, rows*columns)
	return nil
}

// fromTop fills the grid from a picture, whose first row is the one with the greatest y.
func (f *HeightField) fromTop(at func(row, column int) float32) {
	for i := range f.Heights {
		f.Heights[i] = at(f.Rows-1-i/f.Columns, i%f.Columns)
	}
}

func (f *HeightField) load(a *attributes, left *int) error {
	file := a.text("file")
	if file == "" {
		return f.loadInline(a, left)
	}
	raw, err := a.element.readAssetFile()
	if err != nil {
		return err
	}
	if kind := a.text("content_type"); kind == "image/png" || kind == "" && strings.EqualFold(filepath.Ext(file), ".png") {
		return f.loadPNG(raw, left)
	}
	var counts [2]int32
	if _, err := binary.Decode(raw, binary.LittleEndian, &counts); err != nil || int(counts[0])*int(counts[1]) != len(raw)/4-2 {
		return errors.New("the file is neither named .png nor a whole binary grid")
	}
	if err := f.allocate(int(counts[0]), int(counts[1]), left); err != nil {
		return err
	}
	_, err = binary.Decode(raw[8:], binary.LittleEndian, f.Heights)
	return err
}

func (f *HeightField) loadInline(a *attributes, left *int) error {
	if err := f.allocate(f.Rows, f.Columns, left); err != nil {
		return err
	}
	heights, given := a.list("elevation")
	if a.err != nil || given && len(heights) != len(f.Heights) {
		return fmt.Errorf("elevation takes %d finite numbers", len(f.Heights))
	}
	if given {
		f.fromTop(func(row, column int) float32 { return float32(heights[row*f.Columns+column]) })
	}
	return nil
}

// loadPNG takes eight bits of the red channel, as MuJoCo does.
func (f *HeightField) loadPNG(raw []byte, left *int) error {
	picture, err := decodePNG(raw, func(width, height int) error { return f.allocate(height, width, left) })
	if err == nil {
		f.fromTop(func(row, column int) float32 { return float32(texelAt(picture, column, row)[0]) })
	}
	return err
}

func (f *HeightField) normalize() error {
	low, high := slices.Min(f.Heights), slices.Max(f.Heights)
	if !(high-low <= math.MaxFloat32) {
		return errors.New("its heights are not all finite")
	}
	for i := range f.Heights {
		if f.Heights[i] -= low; high-low > tiny {
			f.Heights[i] /= high - low
		}
	}
	return nil
}

// useField sizes a geom by its height field.
func (c *compiler) useField(a *attributes, g *geomSpec) error {
	e, index := c.asset(a, "hfield", g.field)
	if e == nil {
		return nil
	}
	f := &c.Fields[index]
	g.Asset, g.shape.size = index, mgl64.Vec3{f.Size[0], f.Size[1], f.Size[2]/4 + f.Size[3]/2}
	err, read := c.fieldErrors[index]
	if !read {
		loaded := readFieldSpec(e.read())
		if err = loaded.load(e.read(), &c.heightsLeft); err == nil {
			err = loaded.normalize()
		}
		if c.fieldErrors[index] = err; err == nil {
			f.Rows, f.Columns, f.Heights = loaded.Rows, loaded.Columns, loaded.Heights
			_ = binary.Write(c.doc.hash, binary.LittleEndian, append([]float32{float32(f.Rows)}, f.Heights...))
		}
	}
	return e.assetError(err)
}
