package mjcf

// Tendon is a length: a sum of joint positions, or a path through sites.
type Tendon struct {
	Name   string
	Source Source
	Joints []TendonJoint // of a fixed tendon
	Spans  []TendonSpan  // of a spatial one

	Stiffness, Damping float64
	SpringLength       [2]float64 // the spring is slack between these
	Limit              Limit
	Margin             float64
	Softness           Softness // of the limit
	FrictionLoss       float64
	FrictionSoftness   Softness
	ActuatorForce      Limit   // on the sum of all actuators
	Length0, InvWeight float64 // at Qpos0

	restsAtSpringPose bool // SpringLength is the length at QposSpring
}

// TendonJoint is one term of a fixed tendon.
type TendonJoint struct {
	Joint       int
	Coefficient float64
}

// TendonSpan is a straight stretch of a spatial tendon.
type TendonSpan struct {
	Sites [2]int
	Scale float64 // one over its pulley's divisor
}

// Transmission is what an actuator pulls on.
type Transmission int

// The supported transmissions.
const (
	OnJoint Transmission = iota
	OnJointInParent
	OnTendon
	OnSite
)

// ActivationType is numbered as mjtDyn.
type ActivationType int

// The supported dynamics of an activation.
const (
	Direct ActivationType = iota
	Integrated
	Filtered
	FilteredExactly
)

// Affine is the function Constant + PerLength*length + PerVelocity*velocity.
type Affine struct{ Constant, PerLength, PerVelocity float64 }

// Actuator exerts the force Gain*input + Bias. Its input is the control, or its activation.
type Actuator struct {
	Name         string
	Source       Source
	Transmission Transmission
	Target       int // a joint, tendon or site
	RefSite      int // or -1
	Gear         [6]float64
	Group        int
	// Gain and Bias hold only the terms that gaintype and biastype put to use.
	Gain, Bias       Affine
	Dynamics         ActivationType
	Activation       int // its place in the state, or -1
	TimeConstant     float64
	ActEarly         bool // the force uses the next step's activation
	Ctrl, Force, Act Limit

	tag                    string
	affineGain, affineBias int     // gaintype and biastype
	dampRatio              float64 // becomes Bias.PerVelocity once inertias are known
}

// EqualityType is numbered as mjtEq.
type EqualityType int

// The supported equalities.
const (
	Connect EqualityType = iota
	Weld
	JointEquality
	TendonEquality
)

// Equality ties two bodies, joints or tendons together.
type Equality struct {
	Name     string
	Source   Source
	Type     EqualityType
	Active   bool
	Objects  [2]int // bodies, also where sites are named; joints or tendons, the second -1 if absent
	Softness Softness
	// Frames holds a frame in each body. Connect joins their origins, and weld their axes too.
	Frames      [2]Pose
	TorqueScale float64
	Polynomial  [5]float64

	sites []int // if they were named
}

// ObjectType is the kind of thing that a sensor names, spelt as in MJCF: body, xbody, geom, site,
// camera, joint, tendon or actuator.
type ObjectType string

// Object is what a sensor reads, or reads relative to. Its Type is empty for none.
type Object struct {
	Type  ObjectType
	Index int
	// Body and Pose place an object that has a frame.
	Body int
	Pose Pose
}

// Sensor is one of MuJoCo's sensors.
type Sensor struct {
	Name              string
	Source            Source
	Type              string // its element's tag, such as "gyro"
	Object, Reference Object
	Address, Size     int // in sensordata
	Cutoff            float64
}

// UncomputedSensor is a sensor that is accepted but never read. Its values stay zero.
type UncomputedSensor struct {
	Name          string
	Source        Source
	Type          string
	Address, Size int // in sensordata; Size is 0 where it is unknown
}
