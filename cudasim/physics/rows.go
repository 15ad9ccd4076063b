package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// MaxStoredRows limits the rows of equalities, and of tendons' limits and friction, in all.
const MaxStoredRows = 1024

// rowPlan holds the constraints whose rows have a stored Jacobian; see rows.cuh.
type rowPlan struct {
	storedRows   []storedRow
	ties         []tie
	tieEnds      []tieEnd // two for each tie
	gearings     []gearing
	coordinates  []coordinate  // two for each gearing
	coefficients []coefficient // five for each gearing
	tendonRows   []tendonRow
}

type storedRow struct{ Block int }

// tie is a connect or a weld.
type tie struct {
	FirstRow                            int
	Welds                               bool
	TorqueScale                         float64 // 0 for a connect
	InverseWeight, AngularInverseWeight float64
	Softness                            int
}

type tieEnd struct {
	Body, Link  int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
}

// gearing is an equality of joints or of tendons.
type gearing struct {
	Row           int
	InverseWeight float64
	Softness      int
}

// coordinate is a tendon, or else a joint.
type coordinate struct {
	Tendon, Qpos, Dof int
	Reference         float64
}

type coefficient struct{ Value float64 }

// tendonRow is a limit, or with a Loss, friction.
type tendonRow struct {
	Row, Tendon        int
	Lower, Upper, Loss float64
	InverseWeight      float64
	Softness           int
}

func (p *Plan) addRows() error {
	disabled := p.model.Option.Disabled
	tooMany := func(source mjcf.Source) error {
		return source.Errorf("equalities and tendons need more than the limit of %d constraint rows", MaxStoredRows)
	}
	for _, e := range unless(disabled.Constraint || disabled.Equality, p.model.Equalities) {
		switch {
		case !e.Active:
		case e.Type == mjcf.Connect || e.Type == mjcf.Weld:
			p.addTie(e)
		default:
			p.addGearing(e)
		}
		if len(p.storedRows) > MaxStoredRows {
			return tooMany(e.Source)
		}
	}
	for id, t := range p.model.Tendons {
		if p.addTendonRows(id, t); len(p.storedRows) > MaxStoredRows {
			return tooMany(t.Source)
		}
	}
	return nil
}

// newRows adds rows that the dofs move, and returns the first.
func (p *Plan) newRows(count int, dofs []int) int {
	p.storedRows = append(p.storedRows, slices.Repeat([]storedRow{{p.blockOf(dofs)}}, count)...)
	return len(p.storedRows) - count
}

func (p *Plan) addTie(e mjcf.Equality) {
	added := tie{Welds: e.Type == mjcf.Weld, Softness: p.softnessIndex(e.Softness)}
	var ends []tieEnd
	var dofs []int
	for k, body := range e.Objects {
		mount, weight := p.mountOn(body, e.Frames[k]), p.model.Bodies[body].InvWeight
		ends = append(ends, tieEnd{body, mount.Link, mount.Pose.Pos, mount.Pose.Quat})
		dofs = append(dofs, p.dofsBetween(0, mount.Link)...)
		added.InverseWeight += weight[0]
		added.AngularInverseWeight += weight[1]
	}
	if len(dofs) == 0 {
		return
	}
	rows := 3
	if added.Welds {
		rows, added.TorqueScale = 6, e.TorqueScale
	}
	added.FirstRow = p.newRows(rows, dofs)
	p.noteStiffness(added.Softness, 1, 1)
	p.ties, p.tieEnds = append(p.ties, added), append(p.tieEnds, ends...)
}

func (p *Plan) addGearing(e mjcf.Equality) {
	m, added := p.model, gearing{Softness: p.softnessIndex(e.Softness)}
	var dofs []int
	for _, object := range e.Objects {
		c := coordinate{Tendon: -1, Dof: -1}
		switch {
		case object < 0:
			clear(e.Polynomial[1:])
		case e.Type == mjcf.TendonEquality:
			c.Tendon, c.Reference = object, m.Tendons[object].Length0
			dofs = append(dofs, p.tendonDofs(object)...)
			added.InverseWeight += m.Tendons[object].InvWeight
		default:
			c.Qpos, c.Dof = m.Joints[object].FirstQpos, m.Joints[object].FirstDof
			c.Reference, dofs = m.Qpos0[c.Qpos], append(dofs, c.Dof)
			added.InverseWeight += m.Dofs[c.Dof].InvWeight
		}
		p.coordinates = append(p.coordinates, c)
	}
	for _, value := range e.Polynomial {
		p.coefficients = append(p.coefficients, coefficient{value})
	}
	added.Row = p.newRows(1, dofs)
	p.noteStiffness(added.Softness, 1, 1)
	p.gearings = append(p.gearings, added)
}

func (p *Plan) addTendonRows(id int, t mjcf.Tendon) {
	add := func(lower, upper, loss float64, softness mjcf.Softness) {
		added := tendonRow{p.newRows(1, p.tendonDofs(id)), id, lower, upper, loss, t.InvWeight, p.softnessIndex(softness)}
		p.noteStiffness(added.Softness, 1, 1)
		p.tendonRows = append(p.tendonRows, added)
	}
	far := math.Inf(1)
	if t.FrictionLoss > 0 && p.frictionActs() {
		add(-far, far, t.FrictionLoss, t.FrictionSoftness)
	}
	switch lower, upper := t.Limit.Range[0]+t.Margin, t.Limit.Range[1]-t.Margin; {
	case !t.Limit.Limited || !p.limitsAct():
	case lower <= upper:
		add(lower, upper, 0, t.Softness)
	default: // the margin spans the range, so both ends can act at once
		add(lower, far, 0, t.Softness)
		add(-far, upper, 0, t.Softness)
	}
}

func (p *Plan) writeRows(h *device.Header) {
	h.Constant("STORED_ROWS", len(p.storedRows))
	h.Constant("TIES", len(p.ties))
	h.Constant("GEARINGS", len(p.gearings))
	h.Constant("TENDON_ROWS", len(p.tendonRows))
	device.Table(h, "storedRows", p.storedRows)
	device.Table(h, "ties", p.ties)
	device.Table(h, "tieEnds", p.tieEnds)
	device.Table(h, "gearings", p.gearings)
	device.Table(h, "coordinates", p.coordinates)
	device.Table(h, "coefficients", p.coefficients)
	device.Table(h, "tendonRows", p.tendonRows)
}
