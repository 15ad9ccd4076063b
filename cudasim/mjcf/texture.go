package mjcf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// TextureType is numbered as mjtTexture.
type TextureType int

// The types of texture.
const (
	Flat2D TextureType = iota
	Cube
	Skybox
)

// A cube's faces, in the order in which they are stacked.
const (
	faceLetters = "RLUDFB"
	downFace    = 3
	frontFace   = 4
)

var faceFiles = [len(faceLetters)]string{"fileright", "fileleft", "fileup", "filedown", "filefront", "fileback"}

// Texture is a picture, by rows from the top. That of a cube or a skybox is six square faces, one
// below the other: +x, -x, +y, -y, +z and -z. One square serves for all six.
type Texture struct {
	Type          TextureType
	Width, Height int
	Texels        [][3]uint8
}

type textureSpec struct {
	Texture
	builtin            builtinPattern
	mark               builtinMark
	first, second, ink mgl64.Vec3
	random             float64
	grid               [2]float64 // rows and columns of faces in the file
	layout             string
	flipX, flipY       bool
	element            *element
}

// texture reads a <texture>, once.
func (e *element) texture() (*Texture, error) {
	if known := e.doc.textures[e]; known != nil {
		return known, nil
	}
	s := textureSpec{Texture: Texture{Type: Cube}, first: grey(0.8), second: grey(0.5), random: 0.01, grid: [2]float64{1, 1}, element: e}
	a := e.read()
	if s.read(a); a.finish() != nil {
		return nil, a.err
	}
	if err := s.load(); err != nil {
		return nil, e.assetError(err)
	}
	e.doc.textures[e] = &s.Texture
	return &s.Texture, nil
}

func (s *textureSpec) read(a *attributes) {
	keyword(a, "type", &s.Type, "2d", "cube", "skybox")
	keyword(a, "builtin", &s.builtin, "none", "gradient", "checker", "flat")
	keyword(a, "mark", &s.mark, "none", "edge", "cross", "random")
	a.vector("rgb1", s.first[:])
	a.vector("rgb2", s.second[:])
	a.vector("markrgb", s.ink[:])
	a.number("random", &s.random)
	a.integer("width", &s.Width)
	a.integer("height", &s.Height)
	a.vector("gridsize", s.grid[:])
	a.word("gridlayout", &s.layout)
	a.boolean("hflip", &s.flipX)
	a.boolean("vflip", &s.flipY)
	a.ignore(append(faceFiles[:], "name", "file", "content_type", "colorspace", "nchannel")...)
}

// fill charges the texels to what is left of MaxTexels.
func (s *textureSpec) fill(width, height int, at func(row, column int) [3]uint8) error {
	if min(width, height) < 1 {
		return errors.New("it needs a file, or a builtin pattern with a positive width and height")
	}
	if err := s.checkRoom(width, height); err != nil {
		return err
	}
	s.element.doc.texelsLeft -= width * height
	s.Width, s.Height, s.Texels = width, height, make([][3]uint8, width*height)
	for i := range s.Texels {
		row, column := i/width, i%width
		if s.flipY {
			row = height - 1 - row
		}
		if s.flipX {
			column = width - 1 - column
		}
		s.Texels[i] = at(row, column)
	}
	return nil
}

func (s *textureSpec) checkRoom(width, height int) error {
	if height > s.element.doc.texelsLeft/width {
		return fmt.Errorf("the model has more than the limit of %d texels", MaxTexels)
	}
	return nil
}

func (s *textureSpec) load() error {
	file := s.element.attrs["file"]
	switch {
	case s.builtin != noPattern && s.Type == Flat2D:
		return s.fill(s.Width, s.Height, s.paintFlat)
	case s.builtin != noPattern:
		return s.fill(s.Width, len(faceLetters)*s.Width, s.paintCube)
	case file == "":
		return s.loadFaces()
	}
	picture, err := s.readPNG(file)
	if err != nil {
		return err
	}
	size := picture.Bounds().Size()
	if s.Type == Flat2D || s.grid == [2]float64{1, 1} && size.X == size.Y {
		return s.fill(size.X, size.Y, func(row, column int) [3]uint8 { return texelAt(picture, column, row) })
	}
	rows, columns := int(s.grid[0]), int(s.grid[1])
	if min(rows, columns) < 1 || size.X%columns != 0 || size.Y != size.X/columns*rows || len(s.layout) != rows*columns {
		return errors.New("a cube's picture is one square, or a grid of squares that gridsize and gridlayout describe")
	}
	side := size.X / columns
	return s.fill(side, len(faceLetters)*side, func(row, column int) [3]uint8 {
		cell := strings.IndexByte(s.layout, faceLetters[row/side])
		if cell < 0 {
			return texelOf(s.first)
		}
		return texelAt(picture, cell%columns*side+column, cell/columns*side+row%side)
	})
}

func (s *textureSpec) loadFaces() (err error) {
	var faces [len(faceFiles)]image.Image
	side := 0
	for i, attribute := range faceFiles {
		if file := s.element.attrs[attribute]; file != "" {
			if faces[i], err = s.readPNG(file); err != nil {
				return err
			}
			size := faces[i].Bounds().Size()
			if side = cmp.Or(side, size.X); size != image.Pt(side, side) {
				return errors.New("a cube's faces must be squares of one size")
			}
		}
	}
	return s.fill(side, len(faces)*side, func(row, column int) [3]uint8 {
		if face := faces[row/side]; face != nil {
			return texelAt(face, column, row%side)
		}
		return texelOf(s.first)
	})
}

func (s *textureSpec) readPNG(file string) (image.Image, error) {
	raw, err := s.element.readFileIn(s.element.doc.settings.textureDir, file)
	if err != nil {
		return nil, err
	}
	return decodePNG(raw, s.checkRoom)
}

// decodePNG lets admit refuse the size before any memory is spent on it.
func decodePNG(raw []byte, admit func(width, height int) error) (image.Image, error) {
	header, err := png.DecodeConfig(bytes.NewReader(raw))
	if err == nil {
		err = admit(header.Width, header.Height)
	}
	if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(raw))
	if err != nil {
		return nil, fmt.Errorf("the PNG file is truncated or damaged: %w", err)
	}
	return picture, nil
}

// texelAt takes eight bits of each colour, however transparent it is.
func texelAt(picture image.Image, x, y int) [3]uint8 {
	pixel := picture.At(x, y)
	if deep, is := pixel.(color.NRGBA64); is { // whose conversion would lose what is transparent
		return [3]uint8{uint8(deep.R >> 8), uint8(deep.G >> 8), uint8(deep.B >> 8)}
	}
	plain := color.NRGBAModel.Convert(pixel).(color.NRGBA)
	return [3]uint8{plain.R, plain.G, plain.B}
}
