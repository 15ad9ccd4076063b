package engine

import (
	"math"
	"testing"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// The view adds half of a point's depth to x, and 0.15 of it to the height.
func TestOutlinesReachAsFarAsTheirShapes(t *testing.T) {
	for geom, want := range map[string][2]float64{
		`type="box" size="1 2 3"`:       {1 + 0.5*2, 3 + 0.15*2},
		`type="cylinder" size="1 3"`:    {math.Hypot(1, 0.5), 3 + 0.15},
		`type="ellipsoid" size="1 2 3"`: {math.Hypot(1, 0.5*2), math.Hypot(3, 0.15*2)},
		`type="mesh" mesh="diamond"`:    {1, 3},
	} {
		model, err := mjcf.Compile(writeModel(t, `<mujoco><asset><mesh name="diamond" vertex="1 0 0  -1 0 0  0 1.5 0  0 -1.5 0  0 0 3  0 0 -3"/></asset>
			<worldbody><body pos="5 0 7"><freejoint/><geom `+geom+`/><geom type="mesh" mesh="diamond" contype="0" conaffinity="0"/></body></worldbody></mujoco>`))
		must(t, err)
		limbs := newCamera(model).draw(model.Qpos0, 0).Limbs
		if len(limbs) != 1 {
			t.Fatalf("%s and a visual mesh make %d limbs", geom, len(limbs))
		}
		var reach [2]float64
		for _, corner := range limbs[0].Outline {
			reach = [2]float64{max(reach[0], corner[0]-5), max(reach[1], corner[1]-7)}
		}
		near(t, geom+": width", reach[0]/want[0], 1, 0.07)
		near(t, geom+": height", reach[1]/want[1], 1, 0.07)
	}
}
