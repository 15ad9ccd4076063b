// Package render draws many worlds of one model from one of its cameras, by casting rays.
//
// A frame is two launches: one places each world's geoms before its camera, and one casts the rays
// of all images. A third stacks the latest frames into an observation, where one is wanted.
package render

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"math"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/profiles/span"
)

//go:embed kernels overview.xml
var files embed.FS

// The structs of placed.cuh.
type (
	placedGeom  [20]float32
	placedLight [8]float32
	placedView  struct {
		_    [12]float32
		slot int32
		_    [3]int32
	}
)

// film is the kernels' view of what each world has.
type film struct {
	Geoms    device.Pointer[placedGeom]
	Lights   device.Pointer[placedLight]
	Views    device.Pointer[placedView]
	Colours  device.Pointer[uint8]
	Totals   device.Pointer[uint32]
	Depths   device.Pointer[float32]
	Segments device.Pointer[int32]
}

type placeArgs struct {
	Film                 film
	Qpos, Mocap          device.Pointer[float32]
	Terminated, TimedOut device.Pointer[bool]
	Slots                int32
	RestartsAll          bool
}

type castArgs struct {
	Film   film
	Shapes device.Pointer[float32]
	Texels device.Pointer[uint32]
	Stack  device.Pointer[device.Half]
}

// Renderer draws the worlds as they are when it runs. Its images stay on the device.
type Renderer struct {
	Count    int    // of the worlds that are drawn
	Camera   string // its name, or else its index
	Warnings []string

	// Draw makes one frame of every world. Restart does too, and starts every stack afresh.
	Draw, Restart device.Graph
	// Calls are the launches of Draw, for a graph of the caller's own.
	Calls []device.Call

	// Images are [world][channel][row][column], from the top left. With Config.Frames, each world has a ring of that many.
	Colours device.Buffer[uint8]
	Depths  device.Buffer[float32] // in metres from the camera's plane; 0 where nothing is seen
	Geoms   device.Buffer[int32]   // -1 where nothing is seen
	// Stack is [world][frame][channel][row][column], the oldest frame first. A colour is its level
	// over 255, less the mean of its channel in its frame.
	Stack device.Buffer[device.Half]

	config Config
	scope  *device.Scope
	views  device.Buffer[placedView]
}

// New compiles the kernels that draw the worlds. A fault in the model is an *mjcf.Error.
func New(ctx context.Context, d *device.Device, worlds *physics.Worlds, config Config) (*Renderer, error) {
	defer span.Begin("cudasim.render", "New").End()
	s, err := newScene(worlds.Model, config)
	if err != nil {
		return nil, err
	}
	r := &Renderer{
		Count: min(cmp.Or(config.Worlds, worlds.Count), worlds.Count), Camera: s.camera.Name, Warnings: s.warnings,
		config: config, scope: d.NewScope(),
	}
	if err := r.build(ctx, s, worlds, d.Info.Lanes); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// blueprint is all that a renderer is made from, before there is a device.
type blueprint struct {
	*casting
	place, cast device.Program
}

func (s *scene) blueprint(plan *physics.Plan, lanes bool) (b blueprint, err error) {
	team := 1
	if lanes {
		team = device.WarpSize
	}
	if b.casting, err = newCasting(s); err != nil {
		return b, err
	}
	if b.place, err = s.placeProgram(plan, team); err != nil {
		return b, err
	}
	b.cast, err = b.program(team)
	return b, err
}

func (r *Renderer) build(ctx context.Context, s *scene, worlds *physics.Worlds, lanes bool) error {
	f := r.allocate(s)
	if err := r.scope.Err(); err != nil {
		return err
	}
	tiles, spans := r.Count*s.tiles(), r.Count*s.stackPlanes()*s.spans()
	if max(tiles, spans) > math.MaxInt32 {
		return fmt.Errorf("%w: one launch cannot hold %d images of this shape", device.ErrOutOfMemory, r.Count)
	}
	b, err := s.blueprint(worlds.Plan, lanes)
	if err != nil {
		return err
	}
	cast := &castArgs{f, device.Upload(r.scope, b.floats).Pointer(), device.Upload(r.scope, b.texels).Pointer(), r.Stack.Pointer()}
	placer, caster := r.scope.Load(ctx, b.place), r.scope.Load(ctx, b.cast)
	place := func(restartsAll bool) device.Call {
		args := &placeArgs{f, worlds.Qpos.Pointer(), worlds.Mocap.Pointer(), s.Terminated, s.TimedOut, int32(s.slots()), restartsAll}
		return device.Bind(placer, "placeScene", args, r.Count)
	}
	r.Calls = []device.Call{place(false), device.Bind(caster, "castTiles", cast, tiles)}
	if spans > 0 {
		r.Calls = append(r.Calls, device.Bind(caster, "stackFrames", cast, spans))
	}
	r.Draw, r.Restart = r.scope.Capture(r.Calls...), r.scope.Capture(append([]device.Call{place(true)}, r.Calls[1:]...)...)
	return r.scope.Err()
}

func (r *Renderer) allocate(s *scene) film {
	frames := r.Count * s.slots()
	r.Colours = device.Alloc[uint8](r.scope, frames*s.pixels()*s.planes(s.colour()))
	r.Depths = device.Alloc[float32](r.scope, frames*s.pixels()*s.planes(Depth))
	r.Geoms = device.Alloc[int32](r.scope, frames*s.pixels()*s.planes(Segmentation))
	r.Stack = device.Alloc[device.Half](r.scope, r.Count*s.pixels()*s.stackPlanes())
	r.views = device.Alloc[placedView](r.scope, r.Count)
	return film{
		Geoms:  device.Alloc[placedGeom](r.scope, r.Count*len(s.shown)).Pointer(),
		Lights: device.Alloc[placedLight](r.scope, r.Count*len(s.Lights)).Pointer(),
		Totals: device.Alloc[uint32](r.scope, frames*mostChannels).Pointer(),
		Views:  r.views.Pointer(), Colours: r.Colours.Pointer(), Depths: r.Depths.Pointer(), Segments: r.Geoms.Pointer(),
	}
}

// Check reports what New would refuse, without a device.
func Check(model *mjcf.Model, config Config) error {
	_, err := newScene(model, config)
	return err
}

// DataBytes returns the device memory that the renderer holds.
func (r *Renderer) DataBytes() int { return r.scope.Bytes() }

// Close frees the renderer.
func (r *Renderer) Close() error { return r.scope.Close() }
