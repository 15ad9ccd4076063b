package replay

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxArrayBytes limits each array, unpacked.
const MaxArrayBytes = 256 << 20

// array is a NumPy array of floats. It is read here because npyio panics on a damaged header, and
// allocates whatever a header claims.
type array struct {
	name      string
	shape     []int
	byColumns bool
	width     int // bytes for each number
	order     binary.ByteOrder
	data      []byte
}

var (
	typeField  = regexp.MustCompile(`'descr'\s*:\s*'([^']*)'`)
	floatType  = regexp.MustCompile(`^([<>])f([48])$`)
	orderField = regexp.MustCompile(`'fortran_order'\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`'shape'\s*:\s*\(([0-9, ]*)\)`)

	errDamaged = errors.New("its header is not that of a NumPy array of numbers")
)

// readArray returns nil if the archive has no such array.
func readArray(archive *zip.Reader, name string) (*array, error) {
	index := slices.IndexFunc(archive.File, func(file *zip.File) bool { return file.Name == name+".npy" })
	if index < 0 {
		return nil, nil
	}
	a := &array{name: name}
	if err := a.read(archive.File[index]); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return a, nil
}

func (a *array) read(file *zip.File) error {
	if file.UncompressedSize64 > MaxArrayBytes {
		return fmt.Errorf("an array is at most %d MiB", MaxArrayBytes>>20)
	}
	reader, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	// The reader fails as soon as a file passes its stated size.
	content, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	header, data, err := splitHeader(content)
	if err != nil {
		return err
	}
	a.data = data
	return a.describe(header)
}

// splitHeader skips the magic word, the version, and the header's length, which version 2 widened.
func splitHeader(content []byte) (header string, data []byte, err error) {
	const magic, longestStart, longestHeader = "\x93NUMPY", 12, 1 << 16
	if len(content) < longestStart || string(content[:len(magic)]) != magic {
		return "", nil, errDamaged
	}
	start, length := 10, int(binary.LittleEndian.Uint16(content[8:]))
	if content[len(magic)] > 1 {
		start, length = longestStart, int(binary.LittleEndian.Uint32(content[8:]))
	}
	if length > min(longestHeader, len(content)-start) {
		return "", nil, errDamaged
	}
	return string(content[start : start+length]), content[start+length:], nil
}

func (a *array) describe(header string) error {
	kind, order, shape := typeField.FindStringSubmatch(header), orderField.FindStringSubmatch(header), shapeField.FindStringSubmatch(header)
	if kind == nil || order == nil || shape == nil {
		return errDamaged
	}
	float := floatType.FindStringSubmatch(kind[1])
	if float == nil {
		return fmt.Errorf("its type is %.20q, and must be float32 or float64", kind[1])
	}
	a.order, a.width, a.byColumns = binary.LittleEndian, int(float[2][0]-'0'), order[1] == "True"
	if float[1] == ">" {
		a.order = binary.BigEndian
	}
	bytes := float64(a.width)
	for text := range strings.FieldsFuncSeq(shape[1], func(r rune) bool { return r == ',' || r == ' ' }) {
		size, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return errDamaged
		}
		a.shape, bytes = append(a.shape, int(size)), bytes*float64(size)
	}
	if bytes != float64(len(a.data)) {
		return fmt.Errorf("its shape %s needs %.0f bytes, and it has %d", a.shapeText(), bytes, len(a.data))
	}
	return nil
}

func (a *array) shapeText() string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(a.shape), "[]"), " ", ", ") + ")"
}

// at returns a number by its place in the file.
func (a *array) at(place int) float64 {
	if a.width == 4 {
		return float64(math.Float32frombits(a.order.Uint32(a.data[4*place:])))
	}
	return math.Float64frombits(a.order.Uint64(a.data[8*place:]))
}

// row returns a row of a matrix.
func (a *array) row(index int) []float64 {
	values := make([]float64, a.shape[1])
	for column := range values {
		if a.byColumns {
			values[column] = a.at(column*a.shape[0] + index)
		} else {
			values[column] = a.at(index*len(values) + column)
		}
	}
	return values
}
