package physics

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// softness is solref and solimp, in the form that the kernels use.
type softness struct {
	Stiffness, Damping         float64
	MinImpedance, MaxImpedance float64
	InverseWidth               float64
	Midpoint, Power            float64
}

// softnessIndex returns the row that describes s, adding it if it is new.
func (p *Plan) softnessIndex(s mjcf.Softness) int {
	if index, known := p.softnessRows[s]; known {
		return index
	}
	p.softnessRows[s] = len(p.softnesses)
	p.softnesses = append(p.softnesses, newSoftness(s, unless(p.model.Option.Disabled.RefSafe, 2*p.model.Option.Timestep)))
	return len(p.softnesses) - 1
}

func newSoftness(s mjcf.Softness, leastTimeConstant float64) softness {
	unit := func(x float64) float64 { return mgl64.Clamp(x, 0.0001, 0.9999) }
	out := softness{MinImpedance: unit(s.Imp[0]), MaxImpedance: unit(s.Imp[1]), Midpoint: unit(s.Imp[3]), Power: max(1, s.Imp[4])}
	top := out.MaxImpedance
	if s.Ref[0] > 0 {
		timeConstant, dampingRatio := max(s.Ref[0], leastTimeConstant), s.Ref[1]
		out.Stiffness = 1 / max(mjcf.MinValue, top*top*timeConstant*timeConstant*dampingRatio*dampingRatio)
		out.Damping = 2 / (top * timeConstant)
	} else {
		out.Stiffness, out.Damping = -s.Ref[0]/(top*top), -s.Ref[1]/top
	}
	if width := s.Imp[2]; width > mjcf.MinValue {
		out.InverseWidth = 1 / width
	} else {
		flat := (out.MinImpedance + out.MaxImpedance) / 2
		out.MinImpedance, out.MaxImpedance = flat, flat
	}
	return out
}

// mixSoftness combines two geoms of equal priority.
func mixSoftness(a, b *mjcf.Geom) mjcf.Softness {
	share := 0.5
	if a.SolMix >= mjcf.MinValue || b.SolMix >= mjcf.MinValue {
		share = a.SolMix / (a.SolMix + b.SolMix)
	}
	var mixed mjcf.Softness
	for i := range mixed.Imp {
		mixed.Imp[i] = b.Softness.Imp[i] + share*(a.Softness.Imp[i]-b.Softness.Imp[i])
	}
	for i := range mixed.Ref {
		mixed.Ref[i] = min(a.Softness.Ref[i], b.Softness.Ref[i])
		if a.Softness.Ref[0] > 0 && b.Softness.Ref[0] > 0 {
			mixed.Ref[i] = b.Softness.Ref[i] + share*(a.Softness.Ref[i]-b.Softness.Ref[i])
		}
	}
	return mixed
}
