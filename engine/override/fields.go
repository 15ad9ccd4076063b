package override

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// field reads and writes one option as text, in lower case.
type field struct {
	set  func(text string) error
	text func() string
}

func number(value *float64, least float64, wanted string) field {
	return field{func(text string) error {
		parsed, err := strconv.ParseFloat(text, 64)
		if err != nil || !(parsed >= least && parsed <= math.MaxFloat32) {
			return errors.New("must be " + wanted)
		}
		*value = parsed
		return nil
	}, func() string { return fmt.Sprint(*value + 0) }}
}

func positive(value *float64) field    { return number(value, mjcf.MinValue, "a positive number") }
func nonNegative(value *float64) field { return number(value, 0, "a number, 0 or more") }

func whole[T int | uint32](value *T, least int64) field {
	return field{func(text string) error {
		parsed, err := strconv.ParseInt(text, 10, 32)
		if err != nil || parsed < least {
			return fmt.Errorf("must be a whole number, %d or more", least)
		}
		*value = T(parsed)
		return nil
	}, func() string { return fmt.Sprint(*value) }}
}

func vector(value *mgl64.Vec3) field {
	return field{func(text string) error {
		const wanted = "three numbers, such as 0,0,-9.81"
		parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", []()", r) })
		if len(parts) != len(value) {
			return errors.New("must be " + wanted)
		}
		for i, part := range parts {
			if err := number(&value[i], -math.MaxFloat32, wanted).set(part); err != nil {
				return err
			}
		}
		return nil
	}, func() string { return fmt.Sprintf("%v,%v,%v", value[0]+0, value[1]+0, value[2]+0) }}
}

func keyword[T comparable](value *T, byName map[string]T) field {
	names := slices.Sorted(maps.Keys(byName))
	return field{func(text string) error {
		chosen, known := byName[text]
		if !known {
			return errors.New("must be " + strings.Join(names, " or "))
		}
		*value = chosen
		return nil
	}, func() string {
		return names[slices.IndexFunc(names, func(name string) bool { return byName[name] == *value })]
	}}
}

// flags takes names joined by |, or MuJoCo's bits as a number. They replace the model's own.
func flags(all []mjcf.Flag) field {
	return field{func(text string) error {
		bits, err := flagBits(all, text)
		for _, flag := range all {
			*flag.Off, bits = bits>>flag.Bit&1 == 1, bits&^(1<<flag.Bit)
		}
		if err == nil && bits != 0 {
			return fmt.Errorf("the built-in engine has no flags with the bits %d", bits)
		}
		return err
	}, func() string {
		var names []string
		for _, flag := range all {
			if *flag.Off {
				names = append(names, flag.Name)
			}
		}
		return cmp.Or(strings.Join(names, "|"), "0")
	}}
}

func flagBits(all []mjcf.Flag, text string) (bits uint64, err error) {
	if given, err := strconv.ParseUint(text, 10, 32); err == nil {
		return given, nil
	}
	byName := map[string]uint64{}
	for _, flag := range all {
		byName[flag.Name] = 1 << flag.Bit
	}
	for name := range strings.SplitSeq(text, "|") {
		name = strings.TrimSpace(name)
		if bits |= byName[name]; byName[name] == 0 {
			return 0, unknown("flag", name, slices.Collect(maps.Keys(byName)))
		}
	}
	return bits, nil
}
