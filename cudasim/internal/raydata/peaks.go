package raydata

import (
	"slices"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// PeakedGrid returns what its namesake in rays.cuh reads: the heights, the greatest height of each
// cell, then of each two by two cells, and so on until one covers all.
func PeakedGrid(f *mjcf.HeightField) []float32 {
	grid, below, rows, columns := slices.Clone(f.Heights), f.Heights, f.Rows, f.Columns
	for stride := 1; rows*columns > 1; stride = 2 {
		first, fewerRows, fewerColumns := len(grid), (rows+1)/2, (columns+1)/2
		if stride == 1 { // cells share their corners
			fewerRows, fewerColumns = rows-1, columns-1
		}
		for i := range fewerRows * fewerColumns {
			row, column := i/fewerColumns*stride, i%fewerColumns*stride
			lower, upper, next := below[row*columns:], below[min(row+1, rows-1)*columns:], min(column+1, columns-1)
			grid = append(grid, max(lower[column], lower[next], upper[column], upper[next]))
		}
		below, rows, columns = grid[first:], fewerRows, fewerColumns
	}
	return grid
}
