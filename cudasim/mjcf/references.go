package mjcf

import (
	"iter"
	"strings"
)

// kindOf is the kind among which an element of the tree of bodies, or of a list section, is named.
func kindOf(e *element, section string) string {
	switch {
	case section != "":
		return section
	case e.tag == "freejoint":
		return "joint"
	}
	return e.tag
}

// references yields each attribute of an element in a list section that names something, and what it names.
func (e *element) references() iter.Seq2[string, label] {
	return func(yield func(string, label) bool) {
		for attribute, name := range e.attrs {
			var kind string
			switch stem := strings.TrimRight(attribute, "12"); stem {
			case "body", "joint", "geom", "site", "camera", "tendon", "actuator":
				kind = stem
			case "subtree":
				kind = "body"
			case "jointinparent":
				kind = "joint"
			case "refsite", "sidesite", "cranksite", "slidersite":
				kind = "site"
			case "objname", "refname":
				kind = strings.TrimPrefix(e.attrs[stem[:3]+"type"], "x")
			}
			if kind != "" && name != "" && !yield(attribute, label{kind, name}) {
				return
			}
		}
	}
}

// usage is what the list sections need of the tree of bodies.
type usage struct {
	named   map[label]bool
	paired  map[string]bool // geoms in explicit pairs
	loadsOn map[string]bool // sites of force and torque sensors
	rays    bool            // a rangefinder sees every geom that is not invisible
}

func (d *document) usage() usage {
	u := usage{named: map[label]bool{}, paired: map[string]bool{}, loadsOn: map[string]bool{}}
	for _, list := range d.lists {
		(&element{children: list}).walk(func(e *element) {
			for _, target := range e.references() {
				u.named[target] = true
				switch e.tag {
				case "pair":
					u.paired[target.name] = true
				case "rangefinder":
					u.rays = u.rays || target.kind == "site"
				case "force", "torque":
					u.loadsOn[target.name] = true
				}
			}
		})
	}
	if d.settings.fuseStatic {
		d.world.walk(func(e *element) {
			if target := e.attrs["target"]; target != "" { // of a camera or a light
				u.named[label{"body", target}] = true
			}
		})
	}
	return u
}
