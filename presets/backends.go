package presets

import (
	"slices"
	"strings"
)

// DefaultBackend is the built-in engine with the Newton solver.
const DefaultBackend = "cudasim_newton"

// BuiltinPrefix and a solver's name make a built-in backend's.
const BuiltinPrefix = "cudasim_"

// MuJoCoWarp is the one other simulator that also has a testspeed.
const MuJoCoWarp = "newton_mjwarp"

var (
	builtinBackends = []string{"cudasim_pgs", "cudasim_cg", DefaultBackend}
	// peerBackends always mean the real programs, and never label the built-in engine's results.
	peerBackends = []string{"isaacsim_physx", MuJoCoWarp, "newton_kamino", "ovphysx"}
)

// IsPeer reports whether the backend is another simulator. physx is short for isaacsim_physx.
func IsPeer(name string) bool { return name == "physx" || slices.Contains(peerBackends, name) }

// IsBackend reports whether the name is any simulator's.
func IsBackend(name string) bool { return slices.Contains(builtinBackends, name) || IsPeer(name) }

// BuiltinHint names the backends that need nothing installed.
func BuiltinHint() string {
	names := slices.Clone(builtinBackends)
	slices.Reverse(names) // the default first
	return "the built-in backends are: " + strings.Join(names, ", ")
}
