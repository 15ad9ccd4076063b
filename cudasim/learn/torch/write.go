// Package torch reads and writes the archives of torch.save, as plain data.
package torch

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// A value is nil, a bool, an int, a float64, a string, or one of these.
type (
	// Dict keeps the order of its items.
	Dict []Item
	// Item is a key and a value.
	Item struct{ Key, Value any }
	// List is a Python list.
	List []any
	// Tuple is a Python tuple.
	Tuple []any
	// Tensor is float32 or, if Long, int64.
	Tensor struct {
		Shape []int
		Data  []float64 // row-major
		Long  bool
	}
)

// Get returns the value of a string or an int key, or nil.
func (d Dict) Get(key any) any {
	for _, item := range d {
		if item.Key == key {
			return item.Value
		}
	}
	return nil
}

// Encode returns an archive that torch.load opens with weights_only. The same value gives the
// same bytes.
func Encode(root any) ([]byte, error) {
	// Pickle libraries use opcodes, such as DICT, that the weights_only loader rejects.
	p := pickler{text: []byte("\x80\x02")}
	if err := p.write(root); err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	var err error
	add := func(name string, data []byte) {
		file, failure := w.CreateHeader(&zip.FileHeader{Name: "archive/" + name, Method: zip.Store})
		if failure == nil {
			_, failure = file.Write(data)
		}
		err = errors.Join(err, failure)
	}
	add("data.pkl", append(p.text, '.'))
	add("byteorder", []byte("little"))
	for key, storage := range p.storages {
		add("data/"+strconv.Itoa(key), storage)
	}
	add("version", []byte("3\n"))
	err = errors.Join(err, w.Close())
	return archive.Bytes(), err
}

// pickler writes protocol 2.
type pickler struct {
	text     []byte
	storages [][]byte
}

// opcodes are written as they are.
type opcodes string

func (p *pickler) write(values ...any) (err error) {
	for _, value := range values {
		switch value := value.(type) {
		case opcodes:
			p.text = append(p.text, value...)
		case nil:
			p.text = append(p.text, 'N')
		case bool:
			p.text = append(p.text, map[bool]byte{true: 0x88, false: 0x89}[value])
		case int:
			if value == int(int32(value)) {
				p.text = binary.LittleEndian.AppendUint32(append(p.text, 'J'), uint32(value))
			} else {
				p.text = binary.LittleEndian.AppendUint64(append(p.text, 0x8a, 8), uint64(value))
			}
		case float64:
			p.text = binary.BigEndian.AppendUint64(append(p.text, 'G'), math.Float64bits(value))
		case string:
			p.text = append(binary.LittleEndian.AppendUint32(append(p.text, 'X'), uint32(len(value))), value...)
		case Tuple:
			err = p.enclose("(", value, "t")
		case List:
			err = p.enclose("](", value, "e")
		case Dict:
			var flat []any
			for _, item := range value {
				flat = append(flat, item.Key, item.Value)
			}
			err = p.enclose("}(", flat, "u")
		case Tensor:
			err = p.tensor(value)
		default:
			err = fmt.Errorf("a %T cannot be saved", value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pickler) enclose(before opcodes, values []any, after opcodes) error {
	return errors.Join(p.write(before), p.write(values...), p.write(after))
}

func (p *pickler) tensor(t Tensor) error {
	var storage []byte
	class := opcodes("ctorch\nFloatStorage\n")
	for _, x := range t.Data {
		if t.Long {
			class, storage = "ctorch\nLongStorage\n", binary.LittleEndian.AppendUint64(storage, uint64(int64(x)))
		} else {
			storage = binary.LittleEndian.AppendUint32(storage, math.Float32bits(float32(x)))
		}
	}
	shape, strides := make(Tuple, len(t.Shape)), make(Tuple, len(t.Shape))
	for axis, stride := len(shape)-1, 1; axis >= 0; axis-- {
		shape[axis], strides[axis], stride = t.Shape[axis], stride, stride*t.Shape[axis]
	}
	id := Tuple{"storage", class, strconv.Itoa(len(p.storages)), "cpu", len(t.Data)}
	p.storages = append(p.storages, storage)
	const noHooks = opcodes("ccollections\nOrderedDict\n)R")
	return p.write(opcodes("ctorch._utils\n_rebuild_tensor_v2\n"), Tuple{id, opcodes("Q"), 0, shape, strides, false, noHooks}, opcodes("R"))
}
