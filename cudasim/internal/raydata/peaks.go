package raydata

import "github.com/simbench/simbench/cudasim/mjcf"

// Peaks returns what a PeakedGrid in rays.cuh needs: the greatest height of each cell, then of each
// two by two cells, and so on until one covers all.
func Peaks(f *mjcf.HeightField) (peaks []float32) {
	below, rows, columns := f.Heights, f.Rows, f.Columns
	for stride := 1; rows*columns > 1; stride = 2 {
		first, fewerRows, fewerColumns := len(peaks), (rows+1)/2, (columns+1)/2
		if stride == 1 { // cells share their corners
			fewerRows, fewerColumns = rows-1, columns-1
		}
		for i := range fewerRows * fewerColumns {
			row, column := i/fewerColumns*stride, i%fewerColumns*stride
			lower, upper, next := below[row*columns:], below[min(row+1, rows-1)*columns:], min(column+1, columns-1)
			peaks = append(peaks, max(lower[column], lower[next], upper[column], upper[next]))
		}
		below, rows, columns = peaks[first:], fewerRows, fewerColumns
	}
	return peaks
}
