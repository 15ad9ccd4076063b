package physics

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// Tuning changes how fast worlds step, and their rounding, but not their physics.
// A zero field is chosen from the model.
type Tuning struct {
	// Team is the lanes for each world on a GPU: a power of two up to 32, or a multiple of 32.
	Team int
	// FastContacts is how many contacts a world keeps in shared memory.
	FastContacts int
	// ResidentWarps is the occupancy to compile for.
	ResidentWarps int
	// BlockDofs is the most dofs with which several trees share one matrix.
	BlockDofs int
	// Convoys has teams of up to a warp go through a step of Newton's solver in groups; see device.Target.
	Convoys bool
}

// The limits and steps in this file were measured on an H100.
const (
	registerSlots = 8 // the most rows of a matrix that a lane keeps in registers
	widestTeam    = 512
)

// registerDofs is the largest matrix that a squad keeps in registers. Tests lower it.
var registerDofs = 64

func (p *Plan) tune(onGPU bool, wanted Tuning) {
	n := p.blockDofs()
	fast := p.usualContacts
	if !onGPU {
		wanted.Team, fast = 1, max(256, fast)
	}
	p.inPlace = onGPU && (n > registerDofs || wanted.Team > 0 && n > registerSlots*wanted.Team)
	p.tuning.BlockDofs = n
	p.tuning.Team = cmp.Or(wanted.Team, p.team())
	p.tuning.FastContacts = min(cmp.Or(wanted.FastContacts, fast), p.maxContacts)
	p.tuning.Convoys = (wanted.Convoys || p.hasLongCode()) && p.suitsConvoys()
	p.tuning.ResidentWarps = cmp.Or(wanted.ResidentWarps, p.residentWarps())
}

func powerOfTwoFrom(n int) int { return 1 << bits.Len(uint(max(0, n-1))) }

func wholeWarps(lanes int) int {
	return divide.Up(lanes, device.WarpSize) * device.WarpSize
}

// team has about a lane for each dof, unless one lane can hold the whole world in its registers.
func (p *Plan) team() int {
	switch n := p.blockDofs(); {
	case len(p.dofs) <= 4 && p.maxContacts == 0:
		return 1
	case p.inPlace:
		return wholeWarps(n)
	case len(p.blocks) > 1:
		return wholeWarps(divide.Evenly(len(p.blocks)*p.squad(widestTeam), widestTeam))
	default:
		return min(device.WarpSize, max(4, powerOfTwoFrom(n-1)))
	}
}

// squad is the lanes of a team that work on one block; see sizes.cuh.
func (p *Plan) squad(team int) int {
	switch {
	case p.inPlace:
		return team
	case len(p.blocks) == 1:
		return min(team, device.WarpSize)
	default:
		return min(team, device.WarpSize, powerOfTwoFrom(p.blockDofs()))
	}
}

// residentWarps trades registers for occupancy, by how much of the Hessian a lane holds.
func (p *Plan) residentWarps() int {
	squad := p.squad(p.tuning.Team)
	switch n := p.blockDofs(); {
	case p.tuning.Team == 1 || p.float64 || n > 2*squad:
		return 8
	case n > 40 && !p.inPlace:
		return 12
	case n > squad || p.hasConvexPairs():
		return 16
	case p.inPlace:
		return 24
	case p.tuning.Convoys:
		return 20
	default:
		return 28
	}
}

// hasLongCode reports whether a GPU would spend much of a step in fetching instructions.
func (p *Plan) hasLongCode() bool {
	n, sensesForces := p.blockDofs(), len(p.sensors[ofWrench])+len(p.sensors[ofTouch]) > 0
	return n > device.WarpSize || sensesForces && n > device.WarpSize/2 ||
		slices.ContainsFunc(p.pairs, func(row pair) bool { return row.Method != onPlane })
}

// suitsConvoys leaves out CG and PGS, which stay in a short loop for a time that differs widely between worlds.
func (p *Plan) suitsConvoys() bool {
	return p.tuning.Team > 1 && p.tuning.Team <= device.WarpSize && p.model.Option.Solver == mjcf.Newton
}
