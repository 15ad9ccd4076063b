package engine

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// Frame is world 0 seen from the side, in metres, with y up.
type Frame struct {
	Time   float64 // simulated seconds
	Ground bool    // there is a plane
	Limbs  []Limb
}

// Limb is a shape, as a line with a thickness. A Fixed one cannot move.
type Limb struct {
	From, To mgl64.Vec2
	Radius   float64
	Fixed    bool
}

const maxLimbs = 256

// drawFrame looks across the robot's way, which is its first joint's if that slides, and else x.
// The view is a little turned and raised, so that left limbs do not hide right ones.
func drawFrame(model *mjcf.Model, qpos []float64, time float64) Frame {
	poses, first := model.Poses(qpos), model.Joints[0]
	root, right := poses[first.Body].Pos, mgl64.Vec3{1, 0, 0}
	if first.Type == mjcf.Slide && math.Abs(first.Axis.Y()) > math.Abs(first.Axis.X()) {
		right = mgl64.Vec3{0, 1, 0}
	}
	away := mgl64.Vec3{0, 0, 1}.Cross(right)
	project := func(point mgl64.Vec3) mgl64.Vec2 {
		depth := point.Sub(root).Dot(away)
		return mgl64.Vec2{point.Dot(right) + 0.5*depth, point.Z() + 0.15*depth}
	}
	frame := Frame{Time: time}
	for _, geom := range model.Geoms[:min(len(model.Geoms), maxLimbs)] {
		if geom.Type == mjcf.Plane {
			frame.Ground = true
			continue
		}
		pose := poses[geom.Body].Then(geom.Pose)
		half, radius := outline(geom)
		frame.Limbs = append(frame.Limbs, Limb{project(pose.Point(half)), project(pose.Point(half.Mul(-1))), radius, model.Bodies[geom.Body].Weld == 0})
	}
	return frame
}

// outline returns the capsule that is most like a shape: one end of its axis, and its radius.
func outline(geom mjcf.Geom) (half mgl64.Vec3, radius float64) {
	switch geom.Type {
	case mjcf.Sphere:
		return half, geom.Size[0]
	case mjcf.Capsule:
		return mgl64.Vec3{0, 0, geom.Size[1]}, geom.Size[0]
	case mjcf.Cylinder:
		geom.Size = mgl64.Vec3{geom.Size[0], geom.Size[0], geom.Size[1]}
	}
	sorted := slices.Sorted(slices.Values(geom.Size[:]))
	half[slices.Index(geom.Size[:], sorted[2])] = sorted[2] - sorted[1]
	return half, sorted[1]
}
