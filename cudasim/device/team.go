package device

import "fmt"

// WarpSize is the largest team.
const WarpSize = 32

// Team is how many lanes work on each item of a program's kernels.
type Team struct {
	// Lanes is a power of two up to WarpSize, and 1 on the CPU.
	Lanes int
	// ResidentWarps is how many warps should fit on a multiprocessor. It caps their registers.
	ResidentWarps int
}

// SetTeam writes the team_config.h that team.cuh reads.
func (p Program) SetTeam(team Team) error {
	if team.Lanes < 1 || WarpSize%team.Lanes != 0 {
		return fmt.Errorf("a team has 1, 2, 4, 8, 16 or 32 lanes, not %d", team.Lanes)
	}
	var h Header
	h.Constant("TEAM", team.Lanes)
	h.Constant("RESIDENT_WARPS", max(1, team.ResidentWarps))
	p.Files["team_config.h"] = h.String()
	return nil
}
