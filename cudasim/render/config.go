package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
)

// Limits on a Config.
const (
	MaxSide   = 4096
	MaxFrames = 16
)

// Overview names a camera that no model needs to have, which keeps what moves in view. It brings a
// sky, a sun, a checkered floor and a colour for the robot, where the model has none.
const Overview = "overview"

// ErrConfig marks a Config that cannot be drawn.
var ErrConfig = errors.New("cannot render")

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrConfig, fmt.Sprintf(format, args...))
}

// Output is a kind of image, under the name of Isaac Lab's preset.
type Output string

// The outputs. All but the last two are colours, of which a renderer draws one.
const (
	RGB             Output = "rgb"
	Albedo          Output = "albedo"
	ConstantDiffuse Output = "simple_shading_constant_diffuse"
	DiffuseMaterial Output = "simple_shading_diffuse_mdl"
	FullMaterial    Output = "simple_shading_full_mdl"
	Classes         Output = "semantic_segmentation"
	Depth           Output = "depth"
	Segmentation    Output = "segmentation"
)

// shadings is in the order of Shading in shading.cuh.
var shadings = []Output{"", RGB, Albedo, ConstantDiffuse, DiffuseMaterial, FullMaterial, Classes}

// Presets lists the outputs that a task can be observed through.
func Presets() []Output { return append(slices.Clone(shadings[1:]), Depth) }

const mostChannels = 4

// Channels returns the numbers that a pixel has.
func (o Output) Channels() int {
	switch o {
	case Depth, Segmentation:
		return 1
	case Classes:
		return mostChannels
	default:
		return 3
	}
}

// Config says what to draw.
type Config struct {
	// Camera is a name, an index or Overview. Empty means the first, or Overview if there is none.
	Camera        string
	Width, Height int
	Outputs       []Output
	Shadows       bool
	// Worlds limits drawing to the first few. Zero means all.
	Worlds int
	// Groups lists the groups of geoms to show. Nil means 0 to 2, or all if those hide all that moves.
	Groups []int

	// Frames asks for Renderer.Stack, with so many frames of the colour output, or else of Depth.
	Frames int
	// A world with either flag set starts its stack afresh. Both may be absent.
	Terminated, TimedOut device.Pointer[bool]
}

func (c Config) check() error {
	if min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > MaxSide {
		return refuse("an image's width and height must be from 1 to %d, not %d x %d", MaxSide, c.Width, c.Height)
	}
	if c.Worlds < 0 || c.Frames < 0 || c.Frames > MaxFrames {
		return refuse("%d worlds and %d frames; neither may be negative, and a stack has at most %d", c.Worlds, c.Frames, MaxFrames)
	}
	if len(c.Outputs) == 0 || c.Frames > 0 && c.colour() == "" && !c.wants(Depth) {
		return refuse("no output is chosen that could be drawn or stacked")
	}
	for _, output := range c.Outputs {
		if output == "" || output != c.colour() && output != Depth && output != Segmentation {
			return refuse("the outputs are %s, %s and one of %s, not %s", Depth, Segmentation, shadings[1:], c.Outputs)
		}
	}
	return nil
}

func (c Config) wants(output Output) bool { return slices.Contains(c.Outputs, output) }

// colour returns the colour output, if there is one.
func (c Config) colour() Output { return shadings[slices.IndexFunc(shadings[1:], c.wants)+1] }

// planes returns the channels of an output, or 0 if it is not drawn.
func (c Config) planes(output Output) int {
	if !c.wants(output) {
		return 0
	}
	return output.Channels()
}

func (c Config) pixels() int { return c.Width * c.Height }
func (c Config) slots() int  { return max(1, c.Frames) }

// stackPlanes returns the channels of all frames in a stack.
func (c Config) stackPlanes() int { return c.Frames * max(1, c.planes(c.colour())) }
