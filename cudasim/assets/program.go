package assets

import (
	"embed"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
)

//go:embed kernels
var kernels embed.FS

// member is one of the asset's bodies.
type member struct {
	Body, Link  int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
	Centre      mgl64.Vec3 // as compiled
}

// column is one of the Jacobians and of the mass matrix.
type column struct{ Dof int }

func (l *layout) columns() int {
	if l.floating {
		return 6 + l.Count(Joints)
	}
	return l.Count(Joints)
}

func (l *layout) program(plan *physics.Plan) (device.Program, error) {
	program, err := plan.Program("assets", "assets.cu", kernels)
	if err != nil {
		return program, err
	}
	m := plan.Model()
	var members []member
	for _, body := range l.ids[Bodies] {
		mount := plan.Mount(body)
		members = append(members, member{body, mount.Link, mount.Pose.Pos, mount.Pose.Quat, m.Bodies[body].Frame.Pos})
	}
	var columns []column
	for k := range l.columns() - l.Count(Joints) {
		columns = append(columns, column{m.JointsOf(l.ids[None][0])[0].FirstDof + k})
	}
	for _, joint := range l.ids[Joints] {
		columns = append(columns, column{m.Joints[joint].FirstDof})
	}
	down := mgl64.Vec3{0, 0, -1}
	if m.Option.Gravity != (mgl64.Vec3{}) {
		down = m.Option.Gravity.Normalize()
	}

	var h device.Header
	h.Constant("MEMBERS", len(members))
	h.Constant("COLUMNS", len(columns))
	h.Constant("FLOATING", l.floating)
	h.Constant("DOWN", down)
	for q, form := range quantityForms {
		h.Constant(form.name, q)
	}
	device.Table(&h, "members", members)
	device.Table(&h, "columns", columns)
	for _, declare := range []func(*device.Header){
		device.Declare[view], device.Declare[store], device.Declare[transfer], device.Declare[selection], device.Declare[fault],
		device.Declare[choice], device.Declare[scatterArgs], device.Declare[placeArgs], device.Declare[gatherArgs], device.Declare[computeArgs],
	} {
		declare(&h)
	}
	program.Files["assets.h"] = h.String()
	return program, nil
}
