package output

import (
	"bytes"
	"errors"

	"codeberg.org/sbinet/npyio/npz"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// Recording is one world's run, in the layout of MuJoCo Warp's replay files. Ctrl has a row for
// each step, and the others one more, for the start.
type Recording struct {
	Times                 []float64
	Ctrl, Qpos, Qvel, Act [][]float32
}

// Save writes an npz file.
func (r *Recording) Save(path string) error {
	var archive bytes.Buffer
	w := npz.NewWriter(&archive)
	err := errors.Join(
		w.Write("ctrl.npy", matrix(r.Ctrl)), w.Write("times.npy", r.Times),
		w.Write("qpos.npy", matrix(r.Qpos)), w.Write("qvel.npy", matrix(r.Qvel)))
	if len(r.Act[0]) > 0 {
		err = errors.Join(err, w.Write("act.npy", matrix(r.Act)))
	}
	if err = errors.Join(err, w.Close()); err != nil {
		return err
	}
	return WriteFile(path, archive.Bytes())
}

// matrix keeps two dimensions even without columns, as for a model without actuators.
func matrix(rows [][]float32) *mat.Dense {
	raw := blas64.General{Rows: len(rows), Cols: len(rows[0]), Stride: len(rows[0])}
	for _, row := range rows {
		for _, value := range row {
			raw.Data = append(raw.Data, float64(value))
		}
	}
	var m mat.Dense
	m.SetRawMatrix(raw)
	return &m
}
