// Package output holds results, and writes them in the formats that Isaac Lab's tooling reads.
package output

import (
	"time"

	"github.com/simbench/simbench/profiles"
)

// SchemaVersion is the version of Isaac Lab's bundle that is written.
const SchemaVersion = "1.3"

// Status is how a run ended.
type Status string

// The statuses. Only a completed run is a valid measurement.
const (
	Completed   Status = "completed"
	Interrupted Status = "interrupted"
	Crashed     Status = "crashed"
)

// The measurement modes.
const (
	HostReturn   = "host_return"
	Synchronized = "serialized_synchronized"
)

// Bundle is Isaac Lab's typed result. The fields are in the order of its keys.
type Bundle struct {
	Run           Run               `json:"run"`
	Versions      Versions          `json:"versions"`
	Hardware      Hardware          `json:"hardware"`
	Runtime       *Runtime          `json:"runtime,omitempty"`
	Resources     *Resources        `json:"resources,omitempty"`
	Learning      *Learning         `json:"learning,omitempty"`
	SuccessRate   Nullable[float64] `json:"success_rate,omitzero"`
	Reward        Nullable[Stat]    `json:"reward,omitzero"`
	EpisodeLength Nullable[Stat]    `json:"ep_length,omitzero"`
	Checkpoint    Nullable[string]  `json:"checkpoint_path,omitzero"`
	Video         Nullable[string]  `json:"video_path,omitzero"`
	Phases        Phases            `json:"phases,omitempty"`
	Config        *StartupConfig    `json:"config,omitempty"`
	Extra         Extra             `json:"extra"`
	SchemaVersion string            `json:"schema_version"`
}

// Run says what ran, when, and how it ended.
type Run struct {
	ID            string    `json:"run_id"`
	Framework     *string   `json:"framework"`
	Config        RunConfig `json:"config"`
	Task          string    `json:"task"`
	Seed          int       `json:"seed"`
	Start         Timestamp `json:"start_time_utc"`
	End           Timestamp `json:"end_time_utc"`
	Duration      float64   `json:"duration_s"`
	Status        Status    `json:"status"`
	NumEnvs       int       `json:"num_envs"`
	MaxIterations *int      `json:"max_iterations"`
}

// RunConfig names the backends and the overrides.
type RunConfig struct {
	Physics   string   `json:"physics_backend"`
	Rendering string   `json:"rendering_backend"`
	Presets   []string `json:"presets"`
}

// Timestamp is written in UTC with microseconds, as Python writes it.
type Timestamp struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (t Timestamp) MarshalJSON() ([]byte, error) {
	return t.UTC().AppendFormat(nil, `"2006-01-02T15:04:05.000000-07:00"`), nil
}

// Versions lists Isaac Lab's packages, none of which simbench uses, and the revision.
type Versions struct {
	IsaacLab        string  `json:"isaaclab"`
	IsaacSim        *string `json:"isaacsim"`
	Kit             *string `json:"kit"`
	Newton          *string `json:"newton"`
	Warp            *string `json:"warp"`
	MJWarp          *string `json:"mjwarp"`
	Torch           string  `json:"torch"`
	RslRl           *string `json:"rsl_rl"`
	RlGames         *string `json:"rl_games"`
	Skrl            *string `json:"skrl"`
	SB3             *string `json:"sb3"`
	GitCommit       *string `json:"git_commit"`
	GitBranch       *string `json:"git_branch"`
	GitDirty        bool    `json:"git_dirty"`
	NumPy           *string `json:"numpy"`
	IsaacLabNewton  *string `json:"isaaclab_newton"`
	IsaacLabPhysX   *string `json:"isaaclab_physx"`
	IsaacLabOV      *string `json:"isaaclab_ov"`
	IsaacLabTasks   *string `json:"isaaclab_tasks"`
	IsaacLabRL      *string `json:"isaaclab_rl"`
	OVRTX           *string `json:"ovrtx"`
	OVPhysX         *string `json:"ovphysx"`
	MuJoCo          *string `json:"mujoco"`
	CUDABindings    *string `json:"cuda_bindings"`
	USDCore         *string `json:"usd_core"`
	IsaacLabRelease *string `json:"isaaclab_release"`
}

// Hardware describes the machine.
type Hardware struct {
	Hostname string      `json:"hostname"`
	GPUs     []GPUDevice `json:"gpu_devices"`
	CPU      string      `json:"cpu_name"`
	CPUCount int         `json:"cpu_count"` // logical
	RAMGB    float64     `json:"ram_gb"`
}

// GPUDevice is a visible CUDA device.
type GPUDevice struct {
	Name       string  `json:"name"`
	MemoryGB   float64 `json:"mem_gb"`
	Capability string  `json:"compute_cap"`
}

// Stat is a mean, a deviation that divides by n - 1, and the largest sample.
type Stat struct {
	Mean float64  `json:"mean"`
	Std  float64  `json:"std"`
	Peak *float64 `json:"peak"`
}

// StatOf converts a summary of samples.
func StatOf(s profiles.Stat) Stat { return Stat{s.Mean, s.Std(), &s.Peak} }

func (s Stat) times(factor float64) Stat {
	return s.apply(func(x float64) float64 { return x * factor })
}

func (s Stat) apply(f func(float64) float64) Stat {
	out := Stat{Mean: f(s.Mean), Std: f(s.Std)}
	if s.Peak != nil {
		out.Peak = new(f(*s.Peak))
	}
	return out
}

// Runtime holds the timings of a stepping loop.
type Runtime struct {
	Startup             StartupTimes `json:"startup_time_s"`
	Iterations          int          `json:"iterations_completed"`
	TotalTime           float64      `json:"total_wall_time_s"`
	StepsPerIteration   int          `json:"steps_per_iteration"`
	IterationTime       Stat         `json:"iteration_time_s"`
	CollectionFPS       Stat         `json:"collection_fps"`
	TotalFPS            Stat         `json:"total_fps"`
	IterationsPerSecond Stat         `json:"iterations_per_s"`
	Step                *StepTiming  `json:"environment_step_timing"`
}

// StartupTimes is in seconds.
type StartupTimes struct {
	AppLaunch     float64  `json:"app_launch"`
	EnvCreation   float64  `json:"env_creation"`
	FirstStep     float64  `json:"first_step"`
	PythonImports *float64 `json:"python_imports"`
	TaskConfig    *float64 `json:"task_config"`
}

// StepTiming times the step call alone. The pointers are set only in Synchronized mode.
type StepTiming struct {
	Time            Stat     `json:"environment_step_time_s"`
	FPS             Stat     `json:"environment_step_fps"`
	SimulationTime  *Stat    `json:"simulation_step_time_s"`
	OutsideTime     *Stat    `json:"outside_simulation_step_time_s"`
	OutsideFraction *float64 `json:"outside_simulation_step_fraction"`
	Calls           int      `json:"environment_step_calls"`
	SimulationCalls *int     `json:"simulation_step_calls"`
	Mode            string   `json:"measurement_mode"`
	WarmupSteps     int      `json:"warmup_steps"`
}

// Resources is the load during the measurement. A reading that was not taken is 0 here, and has
// a sample count of 0 in Extra.
type Resources struct {
	GPUPercent  Stat `json:"gpu_util_pct"`
	GPUMemoryGB Stat `json:"gpu_mem_gb"`
	CPUPercent  Stat `json:"cpu_util_pct"`
	RAMGB       Stat `json:"ram_gb"`
}
