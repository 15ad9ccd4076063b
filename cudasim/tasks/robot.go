package tasks

import (
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// maxPhysicsSteps keeps one launch short enough to interrupt.
const maxPhysicsSteps = 1024

const groundName = "ground"

// WithRobot puts the robot of an MJCF file in the built-in one's place. Compile reads the file.
func (t Task) WithRobot(file string) (Task, error) {
	if !t.TakesRobotFile {
		return t, fmt.Errorf("%s runs only its built-in robot", t.ID)
	}
	if file == "" {
		return t, errors.New("robot= needs the path of an MJCF file")
	}
	t.robotFile = file
	return t, nil
}

// RobotName says which robot runs.
func (t Task) RobotName() string {
	if t.robotFile != "" {
		return filepath.Base(t.robotFile)
	}
	return "built-in " + t.Robot
}

// Scene is a task's robot on its ground, with the task's solver and settings.
type Scene struct {
	Model  *mjcf.Model
	spawns []mgl64.Vec3 // the points of the ground where robots start
}

// Model returns that of the task's scene.
func (t Task) Model() (*mjcf.Model, error) {
	scene, err := t.Compile()
	if err != nil {
		return nil, err
	}
	return scene.Model, nil
}

// Compile returns the task's scene.
func (t Task) Compile() (*Scene, error) {
	if t.PhysicsSteps() > maxPhysicsSteps {
		return nil, fmt.Errorf("decimation x sim.substeps is %d, and the limit is %d", t.PhysicsSteps(), maxPhysicsSteps)
	}
	model, err := t.compileRobot()
	if armature, applies := t.Settings["armature"].(float64); applies && err == nil {
		err = model.SetArmature(armature)
	}
	if err != nil {
		return nil, err
	}
	model.Option.Solver = t.Solver
	model.Option.Timestep = t.number("sim.dt") / float64(t.count("sim.substeps"))
	if on, applies := t.Settings["self_collision"].(bool); applies {
		setSelfCollision(model, on)
	}
	scene := &Scene{Model: model}
	if t.followsCommands() {
		scene.spawns = t.layGround(model)
	}
	return scene, nil
}

func (t Task) compileRobot() (*mjcf.Model, error) {
	if t.IsCustom() {
		return t.folder.compileRobot(t.Robot)
	}
	model, err := mjcf.CompileFS(builtinFiles, path.Join("builtin", t.Robot))
	if t.robotFile != "" && err == nil {
		return t.substitute(model)
	}
	return model, err
}

func refuseMocap(robot *mjcf.Model) error {
	for _, body := range robot.Bodies {
		if body.Mocap >= 0 {
			return body.Source.Errorf("a task does not support mocap bodies")
		}
	}
	return nil
}

// setSelfCollision leaves each geom of the robot accepting the ground's contacts.
func setSelfCollision(model *mjcf.Model, on bool) {
	for i := range model.Geoms {
		if geom := &model.Geoms[i]; model.Bodies[geom.Body].Weld != 0 {
			geom.ConType = 0
			if on {
				geom.ConType = geom.ConAffinity
			}
		}
	}
	if !on {
		model.Pairs = nil
	}
}

func groundOf(model *mjcf.Model) *mjcf.Geom {
	return &model.Geoms[slices.IndexFunc(model.Geoms, func(g mjcf.Geom) bool { return g.Name == groundName })]
}

func jointNamed(model *mjcf.Model, name string) int {
	return slices.IndexFunc(model.Joints, func(j mjcf.Joint) bool { return j.Name == name })
}

// substitute gives the file's bodies and joints all that the task defines, which the built-in
// robot holds: the options, the ground, the actuators and the start pose.
func (t Task) substitute(builtin *mjcf.Model) (*mjcf.Model, error) {
	robot, err := mjcf.Compile(t.robotFile)
	if err != nil {
		return nil, err
	}
	if err := t.checkJoints(robot, builtin); err != nil {
		return nil, err
	}
	if err := t.checkShapes(robot); err != nil {
		return nil, err
	}
	robot.Option, robot.Actuators, robot.Activations = builtin.Option, nil, 0
	robot.Sensors, robot.Uncomputed, robot.SensorValues = nil, nil, 0
	start, pose := robot.Rest(), builtin.Keyframes[0]
	copy(start.Qpos, pose.Qpos[:builtin.Joints[1].FirstQpos])
	for _, actuator := range builtin.Actuators {
		own := builtin.Joints[actuator.Target]
		actuator.Target = jointNamed(robot, own.Name)
		joint := &robot.Joints[actuator.Target]
		joint.ActuatorForce, start.Qpos[joint.FirstQpos] = own.ActuatorForce, pose.Qpos[own.FirstQpos]
		robot.Actuators = append(robot.Actuators, actuator)
	}
	start.Ctrl = pose.Ctrl
	robot.Keyframes = []mjcf.Keyframe{start}

	for i, geom := range robot.Geoms {
		if geom.Name == groundName {
			robot.Geoms[i].Name = ""
		}
		robot.Geoms[i].ConAffinity |= geom.ConType
	}
	ground := *groundOf(builtin)
	ground.ConType, ground.Priority = math.MaxInt32, math.MaxInt32
	robot.Geoms = append(robot.Geoms, ground)
	return robot, nil
}

func (t Task) checkJoints(robot, builtin *mjcf.Model) error {
	if root := robot.Joints[0]; root.Type != mjcf.Free {
		return root.Source.Errorf("%s needs a robot whose first joint is free", t.ID)
	}
	for _, own := range builtin.Joints[1:] {
		if jointNamed(robot, own.Name) < 1 {
			return mjcf.Source{File: t.robotFile}.Errorf("%s needs a joint named %q", t.ID, own.Name)
		}
	}
	for _, joint := range robot.Joints[1:] {
		if jointNamed(builtin, joint.Name) < 1 {
			return joint.Source.Errorf("joint %q is not one of the %d that %s drives", joint.Name, len(builtin.Actuators), t.ID)
		}
		if joint.Type != mjcf.Hinge || !joint.Limit.Limited {
			return joint.Source.Errorf("%s needs joint %q to be a hinge with a range", t.ID, joint.Name)
		}
	}
	return nil
}

func (t Task) checkShapes(robot *mjcf.Model) error {
	solid := map[int]bool{}
	for _, geom := range robot.Geoms {
		if geom.ConType|geom.ConAffinity == 0 {
			continue
		}
		if solid[geom.Body] = true; robot.Bodies[geom.Body].Weld == 0 {
			return geom.Source.Errorf("this geom is no part of the robot; %s lays its own ground, so give the robot's file and not a scene", t.ID)
		}
	}
	if err := refuseMocap(robot); err != nil {
		return err
	}
	for _, name := range t.ContactBodies {
		body := robot.BodyNamed(name)
		if body < 0 {
			return mjcf.Source{File: t.robotFile}.Errorf("%s needs a body named %q", t.ID, name)
		}
		if !solid[body] {
			return robot.Bodies[body].Source.Errorf("%s senses the contacts of body %q, which has no geom that collides", t.ID, name)
		}
	}
	return nil
}
