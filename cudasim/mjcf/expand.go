package mjcf

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
)

// placement is the pose of a frame that is not written in any file. Class is nil where it is inherited.
type placement struct {
	pose  Pose
	class *class
}

// expand turns each <replicate> and <attach> below an element into frames that hold copies.
func (d *document) expand(e *element, depth int) error {
	for i, child := range e.children {
		if err := d.expand(child, depth+1); err != nil {
			return err
		}
		var err error
		switch child.tag {
		case "replicate":
			e.children[i], err = d.replicate(child)
		case "attach":
			e.children[i], err = d.attach(child, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *element) asFrame(at placement, children []*element) *element {
	return &element{tag: "frame", source: e.source, doc: e.doc, placement: &at, children: children}
}

func (d *document) replicate(e *element) (*element, error) {
	a := e.read()
	var count int
	var offset, euler mgl64.Vec3
	a.require("count")
	if a.integer("count", &count); count < 1 || count > MaxReplicas {
		a.fail("count must be from 1 to the limit of %d", MaxReplicas)
	}
	a.vector("offset", offset[:])
	a.vector("euler", euler[:])
	separator, class := a.text("sep"), a.class("childclass", nil)
	if err := a.finish(); err != nil {
		return nil, err
	}
	// What refers to the original gives way to its copies.
	original := newCopier(a, "", "")
	original.trees(e.children)
	followers := map[string][]*element{}
	for _, tag := range copiedSections {
		d.lists[tag] = slices.DeleteFunc(d.lists[tag], func(item *element) bool {
			inside, _ := original.sortReferences(item)
			if inside > 0 {
				followers[tag] = append(followers[tag], item)
				original.names[label{tag, item.attrs["name"]}] = true
			}
			return inside > 0
		})
	}
	written, placed := d.takeKeyframes()

	all, pos := e.asFrame(placement{Identity(), class}, nil), mgl64.Vec3{}
	known := d.namesOnDemand(a)
	for i := 0; i < count && a.err == nil; i++ {
		turn := poseSpec{pos: pos, form: "euler"}
		angles := euler.Mul(float64(i))
		copy(turn.values[:], angles[:])
		pose := turn.resolve(a)
		pos = pose.Point(offset)

		c := newCopier(a, "", fmt.Sprintf("%s%0*d", separator, len(strconv.Itoa(count)), i))
		a.charge(1)
		all.children = append(all.children, e.asFrame(placement{pose: pose}, c.trees(e.children)))
		if i == 0 { // as in MuJoCo, an earlier copy's keyframe poses only the first replica
			for _, key := range placed {
				key.layout = c.layout(key.layout, true)
			}
		}
		c.lists(followers, d, known)
		c.keyframes(written, d, true)
	}
	d.lists["keyframe"] = append(d.lists["keyframe"], written...)
	return all, a.err
}

func (d *document) attach(e *element, depth int) (*element, error) {
	a := e.read()
	source, prefix := d, a.text("prefix")
	if name := a.text("model"); name != "" {
		asset := d.assets[label{"model", name}]
		if asset == nil {
			return nil, e.source.Errorf("<attach>: no model is named %q", name)
		}
		source = asset.doc
	}
	part := source.findPart(a)
	if part != nil && depth+part.height() > maxNesting {
		a.fail("elements are nested deeper than the limit of %d", maxNesting)
	}
	if err := a.finishLeaf(); err != nil {
		return nil, err
	}
	c := newCopier(a, prefix, "")
	copied := c.trees([]*element{part})[0]
	c.lists(maps.Clone(source.lists), d, d.namesOnDemand(a))
	c.keyframes(source.laidOutKeyframes(), d, false)
	return copied, a.err
}

func (e *element) height() (levels int) {
	for _, child := range e.children {
		levels = max(levels, child.height())
	}
	return levels + 1
}

// findPart returns the body or frame that an <attach> names, or else the world's contents, inside a
// frame that hands down the class that it had.
func (d *document) findPart(a *attributes) *element {
	body, frame, main := a.text("body"), a.text("frame"), d.classes[mainClass]
	wrap := func(class *class, parts ...*element) *element {
		return a.element.asFrame(placement{Identity(), class}, parts)
	}
	wanted := label{"body", body}
	var part *element
	switch {
	case body != "" && frame != "":
		a.fail("body and frame are both given")
	case frame != "":
		wanted = label{"frame", frame}
	case body == "":
		part = wrap(main, d.world.children...)
	case body == "world":
		part = wrap(main, &element{tag: "body", source: d.world.source, doc: d, attrs: map[string]string{"name": body}, children: d.world.children})
	}
	looks := 0
	d.world.walkWithClass(main, func(e *element, inherited *class) {
		if looks++; part == nil && (label{e.tag, e.attrs["name"]}) == wanted {
			part = wrap(inherited, e)
		}
	})
	if a.charge(looks / looksPerCopy); part == nil {
		a.fail("the model has no %s named %q", wanted.kind, wanted.name)
		return nil
	}
	part.walk(func(e *element) {
		if e.tag == "attach" || e.tag == "replicate" {
			a.fail("a part of the same model must be complete before it is attached")
		}
	})
	return part
}
