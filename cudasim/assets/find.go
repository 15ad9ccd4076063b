package assets

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/simbench/simbench/cudasim/device"
)

// Found is some bodies or joints, in the asset's order.
type Found struct {
	IDs   []int
	Names []string
}

// Find returns the bodies or joints whose whole names match any of the regular expressions.
// An expression that matches none is an error.
func (a *Asset) Find(axis Axis, patterns ...string) (found Found, err error) {
	names := a.names[axis]
	matched := make([]bool, len(names))
	for _, pattern := range patterns {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return found, err
		}
		expression.Longest()
		used := len(names) == 0 && pattern == ".*"
		for i, name := range names {
			if at := expression.FindStringIndex(name); at != nil && at[1]-at[0] == len(name) {
				matched[i], used = true, true
			}
		}
		if !used {
			return found, fmt.Errorf("%q matches no %s of %q", pattern, axis, names)
		}
	}
	if len(patterns) == 0 {
		return found, errors.New("no pattern was given")
	}
	for i, name := range names {
		if matched[i] {
			found.IDs, found.Names = append(found.IDs, i), append(found.Names, name)
		}
	}
	return found, nil
}

type foundSelector struct {
	indices device.Buffer[int32]
	known   bool
}

// Select is Find for a selector on the device, which is kept for the next call with these patterns.
func (a *Asset) Select(axis Axis, patterns ...string) (Selector, error) {
	key := []byte(axis.String())
	for _, pattern := range patterns {
		key = strconv.AppendQuote(key, pattern)
	}
	kept := a.selectors[string(key)]
	if kept != nil && kept.known {
		return Int32s(kept.indices), nil
	}
	found, err := a.Find(axis, patterns...)
	if err == nil && kept == nil {
		kept = &foundSelector{}
		kept.indices, err = allocLate[int32](a, len(found.IDs))
	}
	if err == nil {
		err = kept.indices.Write(0, converted[int32](found.IDs))
	}
	if err != nil {
		return List(nil), err
	}
	kept.known, a.selectors[string(key)] = true, kept
	return Int32s(kept.indices), nil
}

// ForgetSelectors makes Select match and copy again. It uses the same memory, so the selectors that
// it has returned stay valid.
func (a *Asset) ForgetSelectors() {
	for _, kept := range a.selectors {
		kept.known = false
	}
}
