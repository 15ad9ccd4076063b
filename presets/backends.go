package presets

import (
	"fmt"
	"slices"
	"strings"
)

// DefaultBackend is the built-in engine with the Newton solver.
const DefaultBackend = "cudasim_newton"

// Backends lists the built-in physics backends.
func Backends() []string { return []string{DefaultBackend} }

// otherSimulators are Isaac Lab's backends. Their names never label the built-in engine's results.
var otherSimulators = []string{"isaacsim_physx", "physx", "newton_mjwarp", "newton_kamino", "ovphysx"}

func isBackend(name string) bool {
	return slices.Contains(Backends(), name) || slices.Contains(otherSimulators, name)
}

func checkBackend(name string) error {
	builtin := strings.Join(Backends(), ", ")
	switch {
	case slices.Contains(Backends(), name):
		return nil
	case isBackend(name):
		return fmt.Errorf("%s is another simulator, which simbench does not run; the built-in backends are: %s", name, builtin)
	default:
		return fmt.Errorf("unknown physics backend %q; the built-in backends are: %s", name, builtin)
	}
}
