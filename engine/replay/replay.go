// Package replay reads the npz files of controls that testspeed follows.
package replay

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sort"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// Replay holds each row of controls from its time to the next.
type Replay struct {
	// Hash identifies the numbers that are used, however they were packed.
	Hash string

	model           *mjcf.Model
	ctrl, times     *array
	qpos, qvel, act []float64 // nil where the file has none
}

// Load reads a file, and checks it against the model.
func Load(path string, model *mjcf.Model) (*Replay, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	r, err := read(file, info.Size(), model)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func read(file io.ReaderAt, size int64, model *mjcf.Model) (*Replay, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole npz file, as numpy.savez writes: %w", err)
	}
	r := &Replay{model: model}
	if err := r.readControls(archive); err != nil {
		return nil, err
	}
	first := func(name, sizeName string, size int) (row []float64) {
		if err == nil {
			row, err = firstRow(archive, name, sizeName, size)
		}
		return row
	}
	r.qpos, r.qvel, r.act = first("qpos", "nq", len(model.Qpos0)), first("qvel", "nv", len(model.Dofs)), first("act", "na", model.Activations)
	if err != nil {
		return nil, err
	}
	r.Hash = r.hash()
	return r, nil
}

func (r *Replay) readControls(archive *zip.Reader) (err error) {
	if r.ctrl, err = readArray(archive, "ctrl"); err == nil {
		r.times, err = readArray(archive, "times")
	}
	if err != nil {
		return err
	}
	if r.ctrl == nil || r.times == nil {
		return errors.New("it needs the arrays ctrl and times")
	}
	if err := checkShape(r.ctrl, "nu", len(r.model.Actuators)); err != nil {
		return err
	}
	rows := r.ctrl.shape[0]
	if !slices.Equal(r.times.shape, []int{rows}) && !slices.Equal(r.times.shape, []int{rows + 1}) {
		return fmt.Errorf("times has the shape %s, and %d rows of ctrl need (%[2]d) or (%d)", r.times.shapeText(), rows, rows+1)
	}
	for i := range r.times.shape[0] {
		if time := r.times.at(i); !isSound(time) {
			return fmt.Errorf("times[%d] is %g", i, time)
		} else if i > 0 && time <= r.times.at(i-1) {
			return fmt.Errorf("times must increase, and times[%d] is %g after %g", i, time, r.times.at(i-1))
		}
	}
	for i := 0; i < rows && err == nil; i++ {
		err = checkRow(r.ctrl, i)
	}
	return err
}

func firstRow(archive *zip.Reader, name, sizeName string, size int) ([]float64, error) {
	a, err := readArray(archive, name)
	if a == nil {
		return nil, err
	}
	if len(a.shape) == 1 && a.shape[0] == size {
		a.shape = []int{1, size}
	}
	if err := checkShape(a, sizeName, size); err != nil {
		return nil, err
	}
	return a.row(0), checkRow(a, 0)
}

func checkShape(a *array, sizeName string, size int) error {
	if len(a.shape) != 2 || a.shape[0] == 0 || a.shape[1] != size {
		return fmt.Errorf("%s has the shape %s, and the model needs one or more rows of %s = %d", a.name, a.shapeText(), sizeName, size)
	}
	return nil
}

// isSound reports whether a number is finite, also as a float32.
func isSound(value float64) bool { return math.Abs(value) <= math.MaxFloat32 }

func checkRow(a *array, row int) error {
	for column, value := range a.row(row) {
		if !isSound(value) {
			return fmt.Errorf("%s[%d, %d] is %g", a.name, row, column, value)
		}
	}
	return nil
}

func (r *Replay) hash() string {
	hash := sha256.New()
	add := func(values ...float64) {
		_ = binary.Write(hash, binary.LittleEndian, append([]float64{float64(len(values))}, values...)) // a hash takes everything
	}
	for row := range r.ctrl.shape[0] {
		add(append(r.ctrl.row(row), r.times.at(row))...)
	}
	add(r.end())
	for _, row := range [][]float64{r.qpos, r.qvel, r.act} {
		add(row...)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// end is when the last row stops. If the file does not say, it lasts as long as the one before.
func (r *Replay) end() float64 {
	switch rows := r.ctrl.shape[0]; {
	case r.times.shape[0] > rows:
		return r.times.at(rows)
	case rows == 1:
		return r.times.at(0) + r.model.Option.Timestep
	default:
		return 2*r.times.at(rows-1) - r.times.at(rows-2)
	}
}

// Steps is the replay's length in the model's timesteps.
func (r *Replay) Steps() int {
	return int(max(1, min(math.Round((r.end()-r.times.at(0))/r.model.Option.Timestep), math.MaxInt32)))
}

// Controls returns the row in force when a step begins, and after the end the last.
func (r *Replay) Controls(step int) []float64 {
	// A time that falls on a step counts for that step, whichever way it was rounded.
	timestep := r.model.Option.Timestep
	now := r.times.at(0) + float64(step)*timestep
	rounding := 1e-6 * timestep
	if r.times.width == 4 {
		rounding += min(timestep/2, 0x1p-23*(math.Abs(now)+math.Abs(r.times.at(0))))
	}
	begun := sort.Search(r.ctrl.shape[0], func(row int) bool { return r.times.at(row) > now+rounding })
	return r.ctrl.row(max(0, begun-1))
}

// Start returns the state to begin in. A replay with positions starts from the model's rest, as in
// MuJoCo Warp, and takes only the mocap bodies from the keyframe.
func (r *Replay) Start(key mjcf.Keyframe) mjcf.Keyframe {
	if r.qpos != nil {
		mocap := key.Mocap
		key = r.model.Rest()
		key.Qpos, key.Mocap = r.qpos, mocap
	}
	if r.qvel != nil {
		key.Qvel = r.qvel
	}
	if r.act != nil {
		key.Act = r.act
	}
	key.Time = r.times.at(0)
	return key
}
