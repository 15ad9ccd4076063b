package device

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Header writes Go values and types as C++, so that a layout is declared once.
// Only numbers and Go's own identifiers are written: no text from a model reaches a kernel.
//
// float64 becomes real, and a named array or struct becomes the C++ type of that name.
type Header struct {
	text        strings.Builder
	fixed, real int // bytes and reals in the tables' arrays
}

// TableBytes returns the device memory that the tables take, padding aside.
func (h *Header) TableBytes(bytesPerReal int) int { return h.fixed + h.real*bytesPerReal }

func (h *Header) count(t reflect.Type, n int) {
	switch t.Kind() {
	case reflect.Int:
		h.fixed += 4 * n
	case reflect.Float64, reflect.Array, reflect.Struct: // vectors and quaternions are all reals
		h.real += int(t.Size()) / 8 * n
	default:
		h.fixed += int(t.Size()) * n
	}
}

// String returns the header's text.
func (h *Header) String() string { return "#pragma once\n" + h.text.String() }

func (h *Header) printf(format string, args ...any) {
	fmt.Fprintf(&h.text, format, args...)
}

// Constant declares a number, a boolean or a slice of them.
func (h *Header) Constant(name string, value any) {
	v := reflect.ValueOf(value)
	t := v.Type()
	if t.Kind() == reflect.Slice {
		t, name = t.Elem(), name+"[]"
	}
	h.printf("constexpr %s %s = %s;\n", cppType(t), name, cppLiteral(v))
}

// Declare declares the struct T with the same memory layout, for kernel arguments and buffers.
func Declare[T any](h *Header) {
	t := reflect.TypeFor[T]()
	h.printf("struct %s {\n", cppType(t))
	for field := range t.Fields() {
		h.printf("  %s %s;\n", cppType(field.Type), lowerFirst(field.Name))
	}
	h.printf("};\nstatic_assert(sizeof(%s) == %d, \"differs from the Go type\");\n", cppType(t), t.Size())
}

// Table declares rows as a struct of arrays, read as name.field[row], so that neighbouring lanes
// read neighbouring words. A column with one value throughout becomes a constant, which lets the
// compiler drop the code of features that a model does not use.
func Table[Row any](h *Header, name string, rows []Row) {
	if len(rows) == 0 {
		rows = make([]Row, 1)
	}
	var values []string
	h.printf("struct %s_table {\n", name)
	for field := range reflect.TypeFor[Row]().Fields() {
		cells := make([]string, len(rows))
		for i := range rows {
			cells[i] = cppLiteral(reflect.ValueOf(&rows[i]).Elem().FieldByIndex(field.Index))
		}
		kind, column := cppType(field.Type), lowerFirst(field.Name)
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != cells[0] }) {
			h.printf("  %s %s[%d];\n", kind, column, len(rows))
			h.count(field.Type, len(rows))
			values = append(values, "{"+strings.Join(cells, ", ")+"}")
		} else {
			h.printf("  struct { FN %s operator[](int) const { return %s; } } %s;\n", kind, cells[0], column)
			values = append(values, "{}")
		}
	}
	h.printf("};\nTABLE %s_table %s = {\n  %s};\n", name, name, strings.Join(values, ",\n  "))
}

// Double is a float64 that stays a double, whatever real is.
type Double float64

// pointer lets reflection see what a Pointer points to.
type pointer interface{ target() reflect.Type }

func (Pointer[T]) target() reflect.Type { return reflect.TypeFor[T]() }

var cppScalars = map[reflect.Kind]string{
	reflect.Bool: "bool", reflect.Int: "int", reflect.Int32: "int", reflect.Int64: "long long", reflect.Uint8: "unsigned char",
	reflect.Uint16: "unsigned short", reflect.Uint32: "unsigned", reflect.Uint64: "unsigned long long",
	reflect.Float32: "float", reflect.Float64: "real",
}

func cppType(t reflect.Type) string {
	if p, ok := reflect.TypeAssert[pointer](reflect.Zero(t)); ok {
		return cppType(p.target()) + "*"
	}
	if t == reflect.TypeFor[Double]() {
		return "double"
	}
	if scalar, ok := cppScalars[t.Kind()]; ok && t != reflect.TypeFor[Half]() {
		return scalar
	}
	return strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
}

func cppLiteral(v reflect.Value) string {
	var parts []string
	switch {
	case v.CanFloat():
		finite := max(-math.MaxFloat32, min(v.Float(), math.MaxFloat32))
		return strconv.FormatFloat(finite+0, 'e', -1, 64)
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, cppLiteral(element))
		}
	default:
		for _, field := range v.Fields() {
			parts = append(parts, cppLiteral(field))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }
