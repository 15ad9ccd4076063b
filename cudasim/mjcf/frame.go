package mjcf

import (
	"cmp"
	"slices"
)

// placed is an element of a body, with what the frames around it add up to.
type placed struct {
	*element
	frame Pose
	class *class
}

// contents lists what a body holds, looking through frames.
func contents(parent *element, frame Pose, inherited *class) (parts []placed, err error) {
	for _, e := range parent.children {
		switch e.tag {
		case "frame", "replicate": // the latter only while a model is being expanded
			a := e.read()
			a.ignore("name")
			pose := a.pose()
			if e.placement != nil {
				pose = e.placement.pose
			}
			inner, innerErr := contents(e, frame.Then(pose), childClass(a, inherited))
			parts, err = append(parts, inner...), cmp.Or(err, a.finish(), innerErr)
		case "body", "joint", "freejoint", "inertial", "geom", "site", "camera", "light":
			parts = append(parts, placed{e, frame, inherited})
		case "attach":
		default:
			e.refuseIn(parent)
		}
	}
	return parts, err
}

func withTags(parts []placed, tags ...string) (found []placed) {
	for _, part := range parts {
		if slices.Contains(tags, part.tag) {
			found = append(found, part)
		}
	}
	return found
}

// childClass is the class that a body or frame hands down.
func childClass(a *attributes, inherited *class) *class {
	if at := a.element.placement; at != nil {
		return cmp.Or(at.class, inherited)
	}
	if a.element.tag == "frame" {
		inherited = a.class("class", inherited)
	}
	return a.class("childclass", inherited)
}

func (e *element) walkWithClass(inherited *class, visit func(*element, *class)) {
	visit(e, inherited)
	for _, child := range e.children {
		child.walkWithClass(childClass(e.read(), inherited), visit)
	}
}
