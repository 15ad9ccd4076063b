package physics

// bulk holds the model's data that is too large for a header, such as meshes and heights.
// Kernels find it in state.bulkFloats and state.bulkInts.
type bulk struct {
	floats []float32
	ints   []int32
}

// addFloats returns where the values start: on a multiple of four, so that quads can be read whole.
func (b *bulk) addFloats(values ...float32) int {
	b.floats = append(b.floats, make([]float32, -len(b.floats)&3)...)
	b.floats = append(b.floats, values...)
	return len(b.floats) - len(values)
}

func (b *bulk) addInts(values ...int32) int {
	b.ints = append(b.ints, values...)
	return len(b.ints) - len(values)
}

func (b *bulk) bytes() int { return 4 * (len(b.floats) + len(b.ints)) }
