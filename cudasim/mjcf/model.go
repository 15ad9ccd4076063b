// Package mjcf compiles MuJoCo's XML format into a Model, with MuJoCo's semantics.
// Whatever would affect physics and is not supported is refused by name, with its file and line.
package mjcf

import "github.com/go-gl/mathgl/mgl64"

// Limits on a model's size.
const (
	MaxFileBytes  = 16 << 20
	MaxAssetBytes = 1 << 30
	MaxHeights    = 1 << 24 // over all height fields
	MaxTexels     = 1 << 26 // over all textures that are drawn
	MaxBodies     = 1024
	MaxGeoms      = 1024
	MaxDofs       = 1024
	MaxActuators  = 1024
	MaxTendons    = 1024
	MaxKeyframes  = 4096
	MaxElements   = 1 << 16 // of any other kind, such as sites or sensors
	MaxReplicas   = 4096
	maxCopies     = 1 << 18 // elements that <replicate> and <attach> may copy
	maxTendonPath = 256
	maxAffix      = 256 // bytes in a prefix or separator
	maxNesting    = 256
)

// Model is a compiled model. Orders and units are mjModel's: bodies are depth first, after the
// world at index 0; joints, dofs and geoms follow their bodies; angles are in radians.
type Model struct {
	Name string
	// Hash identifies the elements and attributes, whatever their spacing, comments or files, and the
	// data of the meshes and height fields that physics uses.
	Hash       string
	Option     Option
	Bodies     []Body
	Joints     []Joint
	Dofs       []Dof
	Geoms      []Geom
	Sites      []Site
	Meshes     []Mesh
	Fields     []HeightField
	Tendons    []Tendon
	Actuators  []Actuator
	Equalities []Equality
	Sensors    []Sensor
	Uncomputed []UncomputedSensor
	Pairs      []Pair   // explicit, in MuJoCo's order
	Excludes   [][2]int // pairs of bodies that never collide
	Keyframes  []Keyframe

	Activations, Mocaps, SensorValues int // mjModel's na, nmocap and nsensordata

	Qpos0       []float64 // the reference configuration
	QposSpring  []float64 // where springs rest
	MeanInertia float64   // of the mass matrix's diagonal at Qpos0; scales the solver's tolerance

	compiler *compiler // from which Appearance reads on
}

// Pose places a frame in another.
type Pose struct {
	Pos  mgl64.Vec3
	Quat mgl64.Quat
}

// Identity returns the pose that moves nothing.
func Identity() Pose { return Pose{Quat: mgl64.QuatIdent()} }

// Point maps a point of the frame into the outer one.
func (p Pose) Point(local mgl64.Vec3) mgl64.Vec3 { return p.Pos.Add(p.Quat.Rotate(local)) }

// Then places inner, which is given in p's frame, in the outer one.
func (p Pose) Then(inner Pose) Pose { return Pose{p.Point(inner.Pos), p.Quat.Mul(inner.Quat)} }

// Inverse places the outer frame in p's.
func (p Pose) Inverse() Pose {
	back := p.Quat.Conjugate()
	return Pose{back.Rotate(p.Pos.Mul(-1)), back}
}

// Body is a rigid body.
type Body struct {
	Name   string
	Source Source
	Parent int
	Weld   int // the nearest body with joints, itself included; 0 if it is static
	// WeldID is body_weldid: as Weld, but a mocap body also counts as one that moves.
	WeldID int
	Pose   Pose // in the parent
	Inertial
	FirstJoint, JointCount int
	Mocap                  int  // its place among the mocap bodies, or -1
	Simple                 bool // body_simple: MuJoCo keeps only the diagonal of its mass matrix
	GravComp               float64
	// InvWeight is the mean inverse inertia at Qpos0, for translation and for rotation.
	InvWeight [2]float64

	neverSimple bool
}

// JointType is numbered as mjtJoint.
type JointType int

// The joint types.
const (
	Free JointType = iota
	Ball
	Slide
	Hinge
)

// Dofs returns the number of velocity coordinates.
func (t JointType) Dofs() int { return [...]int{6, 3, 1, 1}[t] }

// Softness holds a constraint's solref and solimp.
type Softness struct {
	Ref [2]float64
	Imp [5]float64
}

// Limit is a range that applies only when Limited is set.
type Limit struct {
	Limited bool
	Range   [2]float64
}

// Joint lets a body move in its parent.
type Joint struct {
	Name                         string
	Source                       Source
	Type                         JointType
	Body                         int
	FirstQpos, FirstDof          int
	Pos, Axis                    mgl64.Vec3 // in the body
	Stiffness, Damping, Armature float64
	Limit                        Limit
	Margin                       float64
	Softness                     Softness // of the limit
	FrictionLoss                 float64
	FrictionSoftness             Softness
	ActuatorForce                Limit // on the sum of all actuators
	ActuatorGravComp             bool  // gravity compensation counts as its actuators' force

	ref          float64    // as written
	springDamper [2]float64 // a time constant and a damping ratio, which set Stiffness and Damping
}

// Dof is one velocity coordinate.
type Dof struct {
	Joint     int
	InvWeight float64 // inverse inertia at Qpos0
	Inertia   float64 // the mass matrix's diagonal at Qpos0
}

// GeomType is numbered as mjtGeom.
type GeomType int

// The geom types.
const (
	Plane GeomType = iota
	HField
	Sphere
	Capsule
	Ellipsoid
	Cylinder
	Box
	MeshGeom
)

var geomTypeNames = []string{"plane", "hfield", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "sdf"}

func (t GeomType) String() string { return geomTypeNames[t] }

// Geom is a shape fixed to a body.
type Geom struct {
	Name                 string
	Source               Source
	Type                 GeomType
	Body                 int
	Pose                 Pose // in the body
	Size                 mgl64.Vec3
	Asset                int // its mesh or height field, or -1
	Group                int
	Invisible            bool // its colour or material is fully transparent, so rays pass through it
	ConType, ConAffinity int
	ConDim, Priority     int
	Friction             [3]float64
	SolMix               float64
	Softness             Softness
	Margin, Gap          float64

	rgba       [4]float64
	material   *element
	assetFault error // of a mesh or height field that physics does not need
}

// Site is a marked frame on a body, with a shape that only touch sensors use.
type Site struct {
	Name   string
	Source Source
	Type   GeomType
	Body   int
	Pose   Pose // in the body
	Size   mgl64.Vec3
}

// Mesh is a scaled mesh, in its geoms' frame: centred, and turned to its principal axes.
// It is empty where no geom uses it, or where only visuals do and its file cannot be read.
type Mesh struct {
	Name     string
	Source   Source
	Vertices []mgl64.Vec3 // rounded to float32
	Faces    [][3]int     // anticlockwise from outside
	// Hull holds the triangles of the convex hull, anticlockwise from outside, if the mesh can collide.
	Hull [][3]int
}

// HeightField is a grid of heights.
type HeightField struct {
	Name          string
	Source        Source
	Rows, Columns int        // along y and x
	Size          [4]float64 // half widths in x and y, the greatest height, and the base's depth
	Heights       []float32  // from 0 to 1, by rows, as hfield_data
}

// Pair is two geoms that may touch, with the parameters of their contacts.
type Pair struct {
	Name        string
	Source      Source
	Geoms       [2]int
	ConDim      int
	Friction    [5]float64 // two tangents, spin, and two for rolling
	Softness    Softness
	FrictionRef [2]float64 // solreffriction
	Margin, Gap float64
}

// Keyframe is a named state.
type Keyframe struct {
	Name                  string
	Time                  float64
	Qpos, Qvel, Act, Ctrl []float64
	Mocap                 []Pose
}
