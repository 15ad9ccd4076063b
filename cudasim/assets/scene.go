package assets

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// Limits on a benchmark's scene. An articulation's dofs share one dense matrix, whose code takes
// ever longer to compile.
const (
	MaxSceneBodies  = 256
	MaxSceneJoints  = 128
	MaxSceneObjects = mjcf.MaxDofs / 6
)

// bodyJoints are the joints that a body of a scene gets, as far as it needs them.
var bodyJoints = [...]string{
	`axis="0 1 0"`, `axis="1 0 0"`, `axis="0 0 1"`, `type="slide" axis="1 0 0"`, `type="slide" axis="0 1 0"`, `type="slide" axis="0 0 1"`,
}

// SceneConfig sizes a benchmark's scene.
type SceneConfig struct {
	Kind                   Kind
	Worlds, Bodies, Joints int
	Solver                 mjcf.Solver
	SkipShapeChecks        bool
}

// Check refuses the sizes that no scene can have.
func (c SceneConfig) Check() error {
	mostBodies := [...]int{Articulation: MaxSceneBodies, RigidObject: 1, Collection: MaxSceneObjects}[c.Kind]
	switch {
	case c.Worlds < 1 || c.Worlds > physics.MaxWorlds:
		return fmt.Errorf("num_instances must be from 1 to %d, not %d", physics.MaxWorlds, c.Worlds)
	case c.Kind == RigidObject && c.Bodies != 1:
		return fmt.Errorf("num_bodies must be 1 for the %s, not %d", c.Kind, c.Bodies)
	case c.Bodies < 1 || c.Bodies > mostBodies:
		return fmt.Errorf("num_bodies must be from 1 to %d for the %s, not %d", mostBodies, c.Kind, c.Bodies)
	case c.Kind != Articulation && c.Joints != 0:
		return fmt.Errorf("num_joints must be 0 for the %s, not %d", c.Kind, c.Joints)
	case c.Joints < 0 || c.Joints > MaxSceneJoints:
		return fmt.Errorf("num_joints must be from 0 to %d, not %d", MaxSceneJoints, c.Joints)
	case c.Joints > len(bodyJoints)*(c.Bodies-1):
		return fmt.Errorf("num_joints %d is too many for num_bodies %d: each body but the root takes at most %d", c.Joints, c.Bodies, len(bodyJoints))
	}
	return nil
}

// model has boxes that touch nothing: free ones, or a floating binary tree whose joints are dealt
// round its bodies. Those left without one are welded.
func (c SceneConfig) model() (model *mjcf.Model, roots []string, err error) {
	var text strings.Builder
	var write func(body int, position string)
	write = func(body int, position string) {
		fmt.Fprintf(&text, `<body name="body_%d" pos="%s"><geom type="box" size="0.1 0.06 0.04" pos="0.05 0 0" contype="0" conaffinity="0"/>`, body, position)
		if c.Kind != Articulation || body == 0 {
			roots = append(roots, fmt.Sprint("body_", body))
			text.WriteString("<freejoint/>")
		}
		for joint := body - 1; body > 0 && joint < c.Joints; joint += c.Bodies - 1 {
			fmt.Fprintf(&text, `<joint name="joint_%d" %s range="-3.14 3.14" armature="0.01"/>`, joint, bodyJoints[joint/(c.Bodies-1)])
		}
		for side, position := range []string{"0.25 -0.1 0", "0.25 0.1 0"} {
			if child := 2*body + 1 + side; c.Kind == Articulation && child < c.Bodies {
				write(child, position)
			}
		}
		text.WriteString("</body>")
	}
	text.WriteString(`<mujoco><compiler angle="radian"/><option timestep="0.005" integrator="implicitfast"/><worldbody>`)
	for body := 0; body == 0 || c.Kind == Collection && body < c.Bodies; body++ {
		write(body, fmt.Sprint("0 ", body, " 1"))
	}
	text.WriteString("</worldbody></mujoco>")
	file := c.Kind.String() + ".xml"
	model, err = mjcf.CompileFS(fstest.MapFS{file: {Data: []byte(text.String())}}, file)
	return model, roots, err
}

// Scene is an asset alone in its worlds, with every parameter varying.
type Scene struct {
	*Asset
	Sim *physics.Sim
}

// NewScene builds a benchmark's scene.
func NewScene(ctx context.Context, d *device.Device, config SceneConfig) (*Scene, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	model, roots, err := config.model()
	if err != nil {
		return nil, err
	}
	model.Option.Solver = config.Solver
	sim, err := physics.New(ctx, d, model, physics.Config{Worlds: config.Worlds, Varying: physics.AllParameters()})
	if err != nil {
		return nil, err
	}
	asset, err := New(ctx, d, sim.Worlds, Config{Kind: config.Kind, Roots: roots, SkipShapeChecks: config.SkipShapeChecks})
	if err != nil {
		return nil, errors.Join(err, sim.Close())
	}
	return &Scene{asset, sim}, nil
}

// Close frees the scene.
func (s *Scene) Close() error { return errors.Join(s.Asset.Close(), s.Sim.Close()) }
