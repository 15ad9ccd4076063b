package device

import "fmt"

const (
	// WarpSize is the lanes that run in step on a GPU.
	WarpSize = 32
	// MaxTeam is the most that can share an item.
	MaxTeam = 1024
)

// Target is how a program's kernels are fitted to a device.
type Target struct {
	// Team is the lanes that work on each item: a power of two up to WarpSize or a multiple of it,
	// and 1 on a device without Lanes.
	Team int
	// ResidentWarps is how many warps should fit on a multiprocessor. It caps their registers.
	ResidentWarps int
	// Convoys has several teams go through a kernel together, so that they share the fetching of its
	// instructions. It pays where those outgrow the cache. A team then has from 2 to WarpSize lanes.
	Convoys bool
	// Float64 makes the type real a double instead of a float.
	Float64 bool
}

// SetTarget writes the target.h that team.cuh reads.
func (p Program) SetTarget(target Target) error {
	if target.Team < 1 || target.Team > MaxTeam || WarpSize%target.Team != 0 && target.Team%WarpSize != 0 {
		return fmt.Errorf("a team has 1, 2, 4, 8 or 16 lanes, or a multiple of %d up to %d, not %d", WarpSize, MaxTeam, target.Team)
	}
	var h Header
	h.Constant("TEAM", target.Team)
	h.Constant("RESIDENT_WARPS", max(1, target.ResidentWarps))
	h.Constant("IN_CONVOYS", target.Convoys)
	if target.Team > 1 {
		h.printf("#define SEVERAL_LANES\n")
	}
	if target.Float64 {
		h.printf("using real = double;\n")
	} else {
		h.printf("using real = float;\n")
	}
	p.Files["target.h"] = h.String()
	return nil
}
