package mjcf

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simbench/simbench/profiles/spelling"
)

// attributes reads one element. Each method leaves its target alone when the attribute is absent,
// which is how defaults show through. finish reports the first fault, and any attribute that
// nothing asked for, so that none is silently ignored.
type attributes struct {
	element     *element
	known       []string
	ignoresRest bool
	err         error
}

func (e *element) read() *attributes { return &attributes{element: e} }

func (a *attributes) fail(format string, args ...any) {
	if a.err == nil {
		a.err = a.element.source.Errorf("<%s>: %s", a.element.tag, fmt.Sprintf(format, args...))
	}
}

func (a *attributes) lookup(name string) (string, bool) {
	a.known = append(a.known, name)
	value, present := a.element.attrs[name]
	return value, present
}

func (a *attributes) text(name string) string {
	value, _ := a.lookup(name)
	return value
}

func (a *attributes) word(name string, into *string) {
	if value, present := a.lookup(name); present {
		*into = value
	}
}

// ignore accepts attributes that have no effect on the physics of a supported model.
func (a *attributes) ignore(names ...string) { a.known = append(a.known, names...) }

// unsupported notes a feature that cannot be simulated. Reading goes on, so that all are found.
func (a *attributes) unsupported(format string, args ...any) {
	a.element.refuse("<%s>: %s is not supported", a.element.tag, fmt.Sprintf(format, args...))
}

// refuse rejects attributes whatever their value.
func (a *attributes) refuse(names ...string) (refused bool) {
	for _, name := range names {
		if _, present := a.lookup(name); present {
			a.unsupported("%s", name)
			refused = true
		}
	}
	return refused
}

// only rejects every value but those that switch the feature off.
func (a *attributes) only(name string, allowed ...string) (accepted bool) {
	value, present := a.lookup(name)
	if present && !slices.Contains(allowed, strings.TrimSpace(value)) {
		a.element.refuse("<%s>: %s=%q is not supported, only %s", a.element.tag, name, value, strings.Join(allowed, " or "))
		return false
	}
	return true
}

// onlyZero rejects numeric attributes that are in use.
func (a *attributes) onlyZero(names ...string) {
	for _, name := range names {
		if values, _ := a.list(name); slices.ContainsFunc(values, nonZero) {
			a.unsupported("%s", name)
		}
	}
}

func (a *attributes) require(names ...string) {
	for _, name := range names {
		if strings.TrimSpace(a.text(name)) == "" {
			a.fail("%s is required", name)
		}
	}
}

func nonZero(x float64) bool { return x != 0 }

func (a *attributes) list(name string) ([]float64, bool) {
	text, _ := a.lookup(name)
	var values []float64
	for field := range strings.FieldsSeq(text) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || !(math.Abs(value) <= math.MaxFloat32) {
			a.fail("%s holds %.40q, which is not a finite number", name, field)
			return nil, false
		}
		values = append(values, value)
	}
	return values, len(values) > 0
}

// prefix reads up to len(into) numbers and keeps the rest of into.
func (a *attributes) prefix(name string, into []float64) bool {
	values, present := a.list(name)
	if len(values) > len(into) {
		a.fail("%s takes at most %d numbers, not %d", name, len(into), len(values))
	}
	copy(into, values)
	return present
}

// vector reads exactly len(into) numbers.
func (a *attributes) vector(name string, into []float64) bool {
	values, present := a.list(name)
	if present && len(values) != len(into) {
		a.fail("%s takes %d numbers, not %d", name, len(into), len(values))
	}
	copy(into, values)
	return present
}

func (a *attributes) number(name string, into *float64) bool {
	value := []float64{*into}
	present := a.vector(name, value)
	*into = value[0]
	return present
}

func (a *attributes) nonNegative(name string, into *float64) bool {
	present := a.number(name, into)
	if *into < 0 {
		a.fail("%s must not be negative", name)
	}
	return present
}

func (a *attributes) integer(name string, into *int) {
	value := float64(*into)
	if a.number(name, &value); value != math.Trunc(value) || math.Abs(value) > math.MaxInt32 {
		a.fail("%s must be a 32-bit whole number", name)
		return
	}
	*into = int(value)
}

// keyword stores the position of the attribute's value among the choices.
func keyword[T ~int](a *attributes, name string, into *T, choices ...string) {
	value, present := a.lookup(name)
	if !present {
		return
	}
	if index := slices.Index(choices, strings.TrimSpace(value)); index >= 0 {
		*into = T(index)
	} else {
		a.fail("%s=%q is not one of %s", name, value, strings.Join(choices, ", "))
	}
}

// supportedKeyword is keyword for an attribute of which MuJoCo knows further values.
func supportedKeyword[T ~int](a *attributes, name string, into *T, choices ...string) {
	if a.only(name, choices...) {
		keyword(a, name, into, choices...)
	}
}

func (a *attributes) boolean(name string, into *bool) { a.choose(name, into, "false", "true") }

// choose reads an attribute with two values.
func (a *attributes) choose(name string, into *bool, no, yes string) {
	index := -1
	if keyword(a, name, &index, no, yes); index >= 0 {
		*into = index == 1
	}
}

// tristate is the value of an attribute that may be false, true or auto.
type tristate int

const (
	auto tristate = iota
	never
	always
)

func (a *attributes) tristate(name string, into *tristate) {
	keyword(a, name, into, "auto", "false", "true")
}

func (a *attributes) softness(ref, imp string, into *Softness) {
	a.prefix(ref, into.Ref[:])
	a.prefix(imp, into.Imp[:])
}

func (a *attributes) finish() error {
	for _, name := range slices.Sorted(maps.Keys(a.element.attrs)) {
		if a.err == nil && !a.ignoresRest && !slices.Contains(a.known, name) {
			a.fail("unknown attribute %s%s", name, spelling.Suggest(name, a.known))
		}
	}
	return a.err
}

// leaf refuses any children.
func (a *attributes) leaf() {
	for _, child := range a.element.children {
		child.refuseIn(a.element)
	}
}

func (a *attributes) finishLeaf() error {
	a.leaf()
	return a.finish()
}

func (e *element) refuseIn(parent *element) {
	e.refuse("<%s> in <%s> is not supported", e.tag, parent.tag)
}

func (e *element) refuse(format string, args ...any) {
	e.doc.refused[Error{e.source, fmt.Sprintf(format, args...)}] = true
}
