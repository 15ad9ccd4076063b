package physics

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/profiles/span"
)

// MaxWorlds limits the worlds of one simulation.
const MaxWorlds = 1 << 24

const mocapSize = 7

// hostRows is how many worlds pass through the host at once, which may have less memory than the device.
const hostRows = 1 << 14

// Counters is what the kernels record of one world.
type Counters struct {
	// Contacts, Rows and Iterations are sums over the physics steps of the latest launch.
	Contacts, Rows, Iterations int32
	// Diverged is 1 once a position, velocity or acceleration has been NaN or beyond 1e10.
	// Nothing clears it.
	Diverged int32

	TotalContacts, TotalRows, TotalIterations uint64
}

// State is the kernels' view of Worlds.
type State struct {
	Qpos, Qvel, WarmStart, Ctrl device.Pointer[float32]
	Act, Mocap, Sensors         device.Pointer[float32]
	Parameters                  device.Pointer[float32]
	BulkInts                    device.Pointer[int32]
	BulkFloats                  device.Pointer[float32]
	Counters                    device.Pointer[Counters]
	Spill                       device.Pointer[uint8]
	SlabLocks                   device.Pointer[int32]
	Slabs                       int32
}

// Worlds holds the state of many worlds on a device. Each array has one row for each world.
type Worlds struct {
	Model *mjcf.Model
	Plan  *Plan
	Count int

	Qpos, Qvel, Act, Ctrl device.Buffer[float32]
	// Mocap holds a position and a quaternion for each mocap body.
	Mocap device.Buffer[float32]
	// Sensors is MuJoCo's sensordata, read at the start of the latest step.
	Sensors device.Buffer[float32]
	// WarmStart is the latest qacc, from which the next step's solver starts.
	WarmStart device.Buffer[float32]
	// Parameters holds the kinds that the plan lets vary, each from its Plan.ParameterStart on.
	Parameters device.Buffer[float32]
	Counters   device.Buffer[Counters]
	State      State
	// Revision tells caches that the worlds have changed. Whoever steps or writes them adds to it.
	Revision uint64
}

// NewWorlds allocates zeroed worlds in the scope, with the model's parameters.
func NewWorlds(scope *device.Scope, plan *Plan, count int) (*Worlds, error) {
	defer span.Begin("cudasim.physics", "NewWorlds").End()
	if count < 1 || count > MaxWorlds {
		return nil, fmt.Errorf("the number of worlds must be from 1 to %d, not %d", MaxWorlds, count)
	}
	m := plan.model
	w := &Worlds{
		Model: m, Plan: plan, Count: count,
		Qpos:       device.Alloc[float32](scope, count*len(m.Qpos0)),
		Qvel:       device.Alloc[float32](scope, count*len(m.Dofs)),
		Ctrl:       device.Alloc[float32](scope, count*len(m.Actuators)),
		WarmStart:  device.Alloc[float32](scope, count*len(m.Dofs)),
		Act:        device.Alloc[float32](scope, count*m.Activations),
		Mocap:      device.Alloc[float32](scope, count*mocapSize*m.Mocaps),
		Sensors:    device.Alloc[float32](scope, count*m.SensorValues),
		Parameters: device.Alloc[float32](scope, count*len(plan.defaults)),
		Counters:   device.Alloc[Counters](scope, count),
	}
	w.State = State{
		Qpos: w.Qpos.Pointer(), Qvel: w.Qvel.Pointer(), WarmStart: w.WarmStart.Pointer(), Ctrl: w.Ctrl.Pointer(),
		Act: w.Act.Pointer(), Mocap: w.Mocap.Pointer(), Sensors: w.Sensors.Pointer(), Counters: w.Counters.Pointer(),
		Parameters: w.Parameters.Pointer(),
	}
	w.reserveSlabs(scope)
	w.State.BulkFloats, w.State.BulkInts = device.Upload(scope, plan.bulk.floats).Pointer(), device.Upload(scope, plan.bulk.ints).Pointer()
	if err := scope.Err(); err != nil {
		return w, err
	}
	return w, w.ResetParameters()
}

// Float32s narrows a model's numbers to the kernels' precision.
func Float32s(values []float64) []float32 {
	narrow := make([]float32, len(values))
	for i, value := range values {
		narrow[i] = float32(value)
	}
	return narrow
}

// SetAll puts every world in one state.
func (w *Worlds) SetAll(key mjcf.Keyframe) error {
	m := w.Model
	if len(key.Qpos) != len(m.Qpos0) || len(key.Qvel) != len(m.Dofs) || len(key.Ctrl) != len(m.Actuators) ||
		len(key.Act) != m.Activations || len(key.Mocap) != m.Mocaps {
		return errors.New("the keyframe does not have the model's sizes")
	}
	w.Revision++
	fill := func(buffer device.Buffer[float32], row []float64) (err error) {
		rows := slices.Repeat(Float32s(row), min(w.Count, hostRows))
		for first := 0; first < buffer.Len() && err == nil; first += len(rows) {
			err = buffer.Write(first, rows[:min(len(rows), buffer.Len()-first)])
		}
		return err
	}
	var mocap []float64
	for _, pose := range key.Mocap {
		mocap = append(mocap, pose.Values()...)
	}
	return errors.Join(fill(w.Qpos, key.Qpos), fill(w.Qvel, key.Qvel), fill(w.Act, key.Act), fill(w.Ctrl, key.Ctrl),
		fill(w.Mocap, mocap), fill(w.WarmStart, m.Rest().Qvel))
}

// Totals sums the counters of all worlds, since they were made.
type Totals struct {
	Contacts, Rows, Iterations uint64
	Diverged                   int // worlds
}

// Totals reads the counters.
func (w *Worlds) Totals() (Totals, error) { return w.TotalsOf(w.Count) }

// TotalsOf reads those of the first worlds alone.
func (w *Worlds) TotalsOf(worlds int) (Totals, error) {
	counters := make([]Counters, worlds)
	err := w.Counters.Read(0, counters)
	var t Totals
	for _, c := range counters {
		t.Contacts += c.TotalContacts
		t.Rows += c.TotalRows
		t.Iterations += c.TotalIterations
		t.Diverged += int(c.Diverged)
	}
	return t, err
}

// Hash identifies the bits of all positions and velocities.
func (w *Worlds) Hash() (string, error) {
	hash := sha256.New()
	for _, buffer := range []device.Buffer[float32]{w.Qpos, w.Qvel} {
		rows := make([]float32, buffer.Len()/w.Count*min(w.Count, hostRows))
		for first := 0; first < buffer.Len(); first += len(rows) {
			values := rows[:min(len(rows), buffer.Len()-first)]
			if err := errors.Join(buffer.Read(first, values), binary.Write(hash, binary.LittleEndian, values)); err != nil {
				return "", err
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}
