package torch

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
)

// maxValues bounds all that a file expands to, however its tensors and containers share data.
const maxValues = 1 << 27

// ErrNoPickle marks a zip file that torch.save did not write.
var ErrNoPickle = errors.New("it is a zip file, but holds no data.pkl")

// Decode reads an archive. Nothing in it is executed: the only calls that it may name are those
// that rebuild tensors and dictionaries, and any other object becomes nil.
func Decode(data []byte) (root any, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		if bytes.HasPrefix(data, []byte("PK")) {
			return nil, errors.New("it is truncated: its zip directory is missing")
		}
		return nil, errors.New("it is no archive of torch.save")
	}
	r := reader{files: map[string]*zip.File{}, budget: maxValues}
	for _, file := range archive.File {
		_, name, _ := strings.Cut(file.Name, "/")
		r.files[name] = file
	}
	if r.files["data.pkl"] == nil {
		return nil, ErrNoPickle
	}
	text, err := r.read("data.pkl")
	if err != nil {
		return nil, err
	}
	// The unpickler, like the assertions below, panics on what is not shaped as it expects.
	defer func() {
		if cause := recover(); cause != nil {
			root, err = nil, fmt.Errorf("its pickle is damaged: %v", cause)
		}
	}()
	u := pickle.NewUnpickler(bytes.NewReader(text))
	u.FindClass, u.PersistentLoad = r.findClass, r.loadStorage
	loaded, err := u.Load()
	if err != nil {
		return nil, fmt.Errorf("its pickle cannot be read: %w", err)
	}
	const deepest = 32
	return r.plain(loaded, deepest), nil
}

type reader struct {
	files  map[string]*zip.File
	budget int
}

func (r *reader) spend(values int) {
	if r.budget -= values; values < 0 || r.budget < 0 {
		panic("it expands past the limit")
	}
}

func (r *reader) read(name string) ([]byte, error) {
	file := r.files[name]
	if file == nil || file.UncompressedSize64 > 8*maxValues {
		return nil, fmt.Errorf("its part %s is missing or too large", name)
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(content)
	if err = errors.Join(err, content.Close()); err != nil {
		return nil, fmt.Errorf("its part %s is damaged: %w", name, err)
	}
	return data, nil
}

// callable stands for a function or a class that a pickle names.
type callable struct {
	name string
	call func(args ...any) (any, error)
}

func (c *callable) Call(args ...any) (any, error)  { return c.call(args...) }
func (c *callable) PyNew(args ...any) (any, error) { return c.call(args...) }

// opaque is any other object.
type opaque struct{}

func (opaque) PySetState(any) error { return nil }

func (r *reader) findClass(module, name string) (any, error) {
	if module == "torch._utils" && name == "_rebuild_tensor_v2" {
		return &callable{name, r.rebuildTensor}, nil
	}
	return &callable{name, func(...any) (any, error) { return opaque{}, nil }}, nil
}

// loadStorage takes ("storage", class, key, device, length).
func (r *reader) loadStorage(id any) (any, error) {
	fields := *id.(*types.Tuple)
	class := fields[1].(*callable).name
	size := map[string]int{"FloatStorage": 4, "DoubleStorage": 8, "LongStorage": 8}[class]
	if size == 0 {
		return nil, fmt.Errorf("%s is not supported", class)
	}
	data, err := r.read(path.Join("data", fields[2].(string)))
	if err != nil {
		return nil, err
	}
	r.spend(len(data) / size)
	storage := Tensor{Data: make([]float64, len(data)/size), Long: class == "LongStorage"}
	for i := range storage.Data {
		switch bits := data[i*size:]; {
		case size == 4:
			storage.Data[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(bits)))
		case storage.Long:
			storage.Data[i] = float64(int64(binary.LittleEndian.Uint64(bits)))
		default:
			storage.Data[i] = math.Float64frombits(binary.LittleEndian.Uint64(bits))
		}
	}
	return storage, nil
}

// rebuildTensor takes (storage, offset, shape, strides, ...).
func (r *reader) rebuildTensor(args ...any) (any, error) {
	storage, strides := args[0].(Tensor), *args[3].(*types.Tuple)
	t, places := Tensor{Long: storage.Long}, []int{args[1].(int)}
	for axis, size := range *args[2].(*types.Tuple) {
		t.Shape = append(t.Shape, size.(int))
		r.spend(len(places) * min(size.(int), maxValues+1))
		var inner []int
		for _, place := range places {
			for i := range size.(int) {
				inner = append(inner, place+i*strides[axis].(int))
			}
		}
		places = inner
	}
	for _, place := range places {
		t.Data = append(t.Data, storage.Data[place])
	}
	return t, nil
}

func (r *reader) plain(value any, depth int) any {
	const cost = 64 // of a value in a container, against one in a tensor
	if r.spend(cost); depth == 0 {
		panic("it is nested too deeply")
	}
	list := func(values []any) (out []any) {
		for _, v := range values {
			out = append(out, r.plain(v, depth-1))
		}
		return out
	}
	dict := Dict{}
	add := func(key, value any) {
		switch key.(type) {
		case string, int:
			dict = append(dict, Item{key, r.plain(value, depth-1)})
		}
	}
	switch value := value.(type) {
	case bool, int, float64, string, Tensor:
		return value
	case *types.List:
		return List(list(*value))
	case *types.Tuple:
		return Tuple(list(*value))
	case *types.Dict:
		for _, entry := range *value {
			add(entry.Key, entry.Value)
		}
	case *types.OrderedDict:
		for element := value.List.Front(); element != nil; element = element.Next() {
			entry := element.Value.(*types.OrderedDictEntry)
			add(entry.Key, entry.Value)
		}
	default:
		return nil
	}
	return dict
}
