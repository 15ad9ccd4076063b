// Package override changes a model's options by KEY=VALUE, spelt as in MuJoCo Warp.
package override

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/profiles/spelling"
)

// SolverKey is the option that a backend's name also chooses.
const SolverKey = "opt.solver"

func fields(o *mjcf.Option) map[string]field {
	return map[string]field{
		"opt.timestep": positive(&o.Timestep), "opt.impratio": positive(&o.ImpRatio),
		"opt.gravity": vector(&o.Gravity), "opt.wind": vector(&o.Wind), "opt.magnetic": vector(&o.Magnetic),
		"opt.density": nonNegative(&o.Density), "opt.viscosity": nonNegative(&o.Viscosity),
		"opt.iterations": whole(&o.Iterations, 1), "opt.tolerance": nonNegative(&o.Tolerance),
		"opt.ls_iterations": whole(&o.LsIterations, 1), "opt.ls_tolerance": nonNegative(&o.LsTolerance),
		"opt.ccd_iterations": whole(&o.CcdIterations, 1), "opt.ccd_tolerance": nonNegative(&o.CcdTolerance),
		"opt.disableflags": flags(o.Disabled.Flags()), "opt.disableactuator": whole(&o.DisabledGroups, 0),

		SolverKey:        keyword(&o.Solver, map[string]mjcf.Solver{"newton": mjcf.Newton, "cg": mjcf.CG, "pgs": mjcf.PGS}),
		"opt.cone":       keyword(&o.Elliptic, map[string]bool{"pyramidal": false, "elliptic": true}),
		"opt.integrator": keyword(&o.Integrator, map[string]mjcf.Integrator{"euler": mjcf.Euler, "implicitfast": mjcf.ImplicitFast, "rk4": mjcf.RK4}),
	}
}

// Key returns what an override sets.
func Key(override string) string {
	key, _, _ := strings.Cut(override, "=")
	return strings.TrimSpace(key)
}

// Apply sets one option.
func Apply(o *mjcf.Option, override string) error {
	_, text, found := strings.Cut(override, "=")
	if !found {
		return errors.New("an override is KEY=VALUE, such as opt.iterations=4")
	}
	all, key := fields(o), Key(override)
	if f, known := all[key]; known {
		return f.set(strings.ToLower(strings.TrimSpace(text)))
	}
	if _, known := all["opt."+key]; known {
		return fmt.Errorf("did you mean opt.%s?", key)
	}
	return unknown("option", key, slices.Collect(maps.Keys(all)))
}

func unknown(kind, name string, names []string) error {
	slices.Sort(names)
	if suggestion := spelling.Suggest(name, names); suggestion != "" {
		return fmt.Errorf("the built-in engine has no %s %q%s", kind, name, suggestion)
	}
	return fmt.Errorf("the built-in engine has no %s %q; it has %s", kind, name, strings.Join(names, ", "))
}

// Values spells every option as Apply takes it.
func Values(o mjcf.Option) map[string]string {
	values := map[string]string{}
	for key, f := range fields(&o) {
		values[key] = f.text()
	}
	return values
}

// Changes lists the overrides that lead from one to the other, in one order and spelling. It leaves
// out the solver, which results record apart.
func Changes(from, to mjcf.Option) (overrides []string) {
	before := Values(from)
	for key, text := range Values(to) {
		if text != before[key] && key != SolverKey {
			overrides = append(overrides, key+"="+text)
		}
	}
	slices.Sort(overrides)
	return overrides
}
