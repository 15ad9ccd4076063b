package mjcf

import (
	"maps"
	"slices"
	"sync"
)

// copiedSections follow the bodies that they refer to into each copy.
var copiedSections = listSections[:len(listSections)-1]

// copier makes one renamed copy of a part of a model.
type copier struct {
	site           *attributes // the <replicate> or <attach>
	prefix, suffix string
	names          map[label]bool // of the originals
	copies         map[*element]*element
}

func newCopier(site *attributes, prefix, suffix string) *copier {
	site.within(len(prefix)+len(suffix), maxAffix, "bytes in a prefix or separator")
	return &copier{site, prefix, suffix, map[label]bool{}, map[*element]*element{}}
}

// charge counts elements against the limit on copies, and reports whether copying may go on.
func (a *attributes) charge(elements int) bool {
	a.element.doc.copies += elements
	a.within(a.element.doc.copies, maxCopies, "copied elements")
	return a.err == nil
}

// looksPerCopy is how many elements can be searched in the time that one is copied.
const looksPerCopy = 16

// clone copies an element without its children.
func (c *copier) clone(e *element, section string) *element {
	copied := *e
	copied.attrs, copied.children = maps.Clone(e.attrs), nil
	if name := e.attrs["name"]; name != "" {
		c.names[label{kindOf(e, section), name}] = true
		copied.attrs["name"] = c.prefix + name + c.suffix
	}
	c.copies[e] = &copied
	// Long texts are shared, but each copy reads them again.
	for _, text := range e.attrs {
		c.site.charge(len(text) / maxAffix)
	}
	return &copied
}

// trees copies parts of the tree of bodies. Their cameras and lights aim at the copies.
func (c *copier) trees(originals []*element) []*element {
	copies := c.branches(originals)
	for _, e := range c.copies {
		if target := e.attrs["target"]; c.names[label{"body", target}] {
			e.attrs["target"] = c.prefix + target + c.suffix
		}
	}
	return copies
}

func (c *copier) branches(originals []*element) (copies []*element) {
	for _, e := range originals {
		if c.site.charge(1) {
			copied := c.clone(e, "")
			copied.children = c.branches(e.children)
			copies = append(copies, copied)
		}
	}
	if c.site.err != nil {
		return originals
	}
	return copies
}

// sortReferences counts the names in an element that lie in the copied part, and lists the others.
func (c *copier) sortReferences(item *element) (inside int, outside []label) {
	item.walk(func(e *element) {
		c.site.charge(1)
		for _, target := range e.references() {
			if c.names[target] {
				inside++
			} else {
				outside = append(outside, target)
			}
		}
	})
	return inside, outside
}

// lists copies what refers to the copied part. As in MuJoCo, contacts, tendons and sensors may also
// reach out of it, to a name of the receiving model; whatever else does so is left behind.
func (c *copier) lists(from map[string][]*element, to *document, known func() map[label]bool) {
	for _, tag := range copiedSections {
		for _, item := range from[tag] {
			inside, outside := c.sortReferences(item)
			if c.site.err != nil {
				return
			}
			mayReachOut := inside > 0 && tag != "equality" && tag != "actuator"
			if !slices.ContainsFunc(outside, func(target label) bool { return !mayReachOut || !known()[target] }) {
				to.lists[tag] = append(to.lists[tag], c.redirect(item, tag))
			}
		}
	}
}

func (c *copier) redirect(e *element, section string) *element {
	copied := c.clone(e, section)
	for attribute, target := range e.references() {
		if c.names[target] {
			copied.attrs[attribute] = c.prefix + target.name + c.suffix
		}
	}
	for _, child := range e.children {
		copied.children = append(copied.children, c.redirect(child, section))
	}
	return copied
}

// namesOnDemand gathers the names in the tree of bodies when they are first asked for.
func (d *document) namesOnDemand(site *attributes) func() map[label]bool {
	return sync.OnceValue(func() map[label]bool {
		names := map[label]bool{{"body", "world"}: true}
		looks := 0
		d.world.walk(func(e *element) { names[label{kindOf(e, ""), e.attrs["name"]}], looks = true, looks+1 })
		site.charge(looks / looksPerCopy)
		return names
	})
}

func (c *copier) keyframes(keys []*element, to *document, keepOthers bool) {
	for _, key := range keys {
		if !c.site.charge(1) {
			return
		}
		copied := c.clone(key, "keyframe")
		copied.layout = c.layout(key.layout, keepOthers)
		to.lists["keyframe"] = append(to.lists["keyframe"], copied)
	}
}

// layout hands a keyframe's values on to the copies of their owners.
func (c *copier) layout(original *layout, keepOthers bool) *layout {
	c.site.charge(len(*original) / looksPerCopy)
	slots := slices.Clone(*original)
	for i, s := range slots {
		if copied := c.copies[s.owner]; copied != nil || !keepOthers {
			slots[i].owner = copied
		}
	}
	return &slots
}
