"""A few steps of the G1's velocity tasks, from Isaac Lab's definitions and MuJoCo's physics."""

from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ROBOT = Path(__file__).parent.parent / "tasks" / "builtin" / "g1.xml"
DT, DECIMATION = 0.005, 4
STATES, STEPS = 96, 4  # the episodes time out at the last step
TORSO_FACTOR, DIFFICULTY = 1.2, 0.3
BODIES = ["left_ankle_roll_link", "right_ankle_roll_link", "torso_link"]
WEIGHTS = {  # flat, rough
    "track_lin_vel_xy_exp": (1, 1),
    "track_ang_vel_z_exp": (1, 2),
    "termination_penalty": (-200, -200),
    "lin_vel_z_l2": (-0.2, 0),
    "ang_vel_xy_l2": (-0.05, -0.05),
    "flat_orientation_l2": (-1, -1),
    "dof_torques_l2": (-2e-6, -1.5e-7),
    "dof_acc_l2": (-1e-7, -1.25e-7),
    "action_rate_l2": (-0.005, -0.005),
    "feet_air_time": (0.75, 0.25),
    "feet_slide": (-0.1, -0.1),
    "dof_pos_limits": (-1, -1),
    "joint_deviation_hip": (-0.1, -0.1),
    "joint_deviation_arms": (-0.1, -0.1),
    "joint_deviation_torso": (-0.1, -0.1),
}


def terrain() -> Array:
    """Heights by y and x, at one difficulty. The random columns stay level, and no state is put there."""
    x, y = np.meshgrid(np.abs(np.arange(-40, 41)) / 10, np.abs(np.arange(-40, 41)) / 10)
    stairs = (0.05 + 0.18 * DIFFICULTY) * np.sum([np.maximum(x, y) < 3.001 - 0.3 * k for k in range(7)], axis=0)
    u, v = (np.clip(1 - distance / 3.75, 0, 1) for distance in (x, y))
    slope = np.round(0.4 * DIFFICULTY * 3.75 * np.minimum(u * v, (1 - 1 / 3.75) ** 2) / 0.005) * 0.005
    columns = [stairs] * 4 + [-stairs] * 4 + [0 * x] * 8 + [slope] * 2 + [-slope] * 2
    return np.pad(np.tile(np.vstack([tile[:-1, :-1] for tile in columns]), 10), (200, 201))


def compile_model(rough: bool) -> mujoco.MjModel:
    spec = mujoco.MjSpec.from_file(str(ROBOT))
    ground = spec.geom("ground")
    ground.group = 5  # which the scan's rays alone see
    if rough:
        heights = terrain()
        size = [60, 100, np.ptp(heights), 1]
        spec.add_hfield(name="rough", nrow=len(heights), ncol=len(heights[0]), size=size, userdata=heights.ravel())
        ground.type, ground.hfieldname, ground.pos = mujoco.mjtGeom.mjGEOM_HFIELD, "rough", [0, 0, heights.min()]
    model = spec.compile()
    model.body("torso_link").mass *= TORSO_FACTOR
    model.body("torso_link").inertia *= TORSO_FACTOR
    return model


def ground_height(model: mujoco.MjModel, data: mujoco.MjData, above: Array) -> float:
    groups = np.array([0, 0, 0, 0, 0, 1], dtype=np.uint8)
    return float(above[2] + 20 - mujoco.mj_ray(model, data, above + [0, 0, 20], [0, 0, -1], groups, 1, -1, None))


def yaw_axes(body: mujoco.MjData) -> Array:
    cos, sin = body.xmat[[0, 3]] / np.hypot(*body.xmat[[0, 3]])
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


@dataclass
class Goal:
    x: float
    y: float
    heading: float
    turn: float  # the command as it was last updated


class Episode:
    def __init__(self, model: mujoco.MjModel, rough: bool, qpos: Array, qvel: Array, goal: Goal) -> None:
        self.model, self.data, self.rough, self.goal = model, mujoco.MjData(model), rough, goal
        self.data.qpos, self.data.qvel = qpos, qvel
        self.default, self.action = model.key_qpos[0, 7:], np.zeros(model.nu)
        self.forces, self.air, self.contact = [np.zeros(3)] * 3, np.zeros(2), np.zeros(2)

    def joints(self, *words: str) -> list[int]:
        return [i for i in range(self.model.nu) if any(word in self.model.joint(i + 1).name for word in words)]

    def sense_contacts(self) -> None:
        net = {self.model.body(name).id: np.zeros(3) for name in BODIES}
        for index, contact in enumerate(self.data.contact):
            local = np.zeros(6)
            mujoco.mj_contactForce(self.model, self.data, index, local)
            net[self.model.geom_bodyid[contact.geom2]] += local[0] * contact.frame[:3]
        self.forces = [*self.forces[1:], np.linalg.norm(list(net.values()), axis=1)]
        down = self.forces[-1][:2] > 1
        self.air, self.contact = (self.air + DT) * ~down, (self.contact + DT) * down

    def foot_speed(self, name: str) -> float:
        motion = np.zeros(6)
        mujoco.mj_objectVelocity(self.model, self.data, mujoco.mjtObj.mjOBJ_BODY, self.model.body(name).id, motion, 0)
        return float(np.hypot(*motion[3:5]))

    def step(self, action: Array) -> dict[str, float]:
        """Returns the terms of the reward, and the tracking errors."""
        model, data, goal = self.model, self.data, self.goal
        data.ctrl = self.default + 0.5 * action
        for _ in range(DECIMATION):
            before = data.qvel[6:].copy()
            mujoco.mj_step(model, data)
            self.sense_contacts()
        torques, accelerations = data.qfrc_actuator[6:].copy(), (data.qvel[6:] - before) / DT
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            stage(model, data)
        pelvis, command = data.body("pelvis"), np.array([goal.x, goal.y])
        axes, peak, q = pelvis.xmat.reshape(3, 3), np.max(self.forces, axis=0), data.qpos[7:]
        linear, angular = data.qvel[:3] @ axes, data.qvel[3:6]
        middle, reach = model.jnt_range[1:].mean(axis=1), 0.45 * np.ptp(model.jnt_range[1:], axis=1)
        legs, change, self.action = self.joints("hip", "knee"), action - self.action, action
        stepping = np.count_nonzero(self.contact) == 1 and np.linalg.norm(command) > 0.1
        return {
            "track_lin_vel_xy_exp": np.exp(-np.sum((command - (data.qvel[:3] @ yaw_axes(pelvis))[:2]) ** 2) / 0.25),
            "track_ang_vel_z_exp": np.exp(-((goal.turn - (axes @ angular)[2]) ** 2) / 0.25),
            "termination_penalty": float(peak[2] > 1),
            "lin_vel_z_l2": linear[2] ** 2,
            "ang_vel_xy_l2": np.sum(angular[:2] ** 2),
            "flat_orientation_l2": np.sum(axes[2, :2] ** 2),
            "dof_torques_l2": np.sum(torques[legs + self.joints("ankle") * self.rough] ** 2),
            "dof_acc_l2": np.sum(accelerations[legs] ** 2),
            "action_rate_l2": np.sum(change**2),
            "feet_air_time": min(self.contact.max(), self.air.max(), 0.4) if stepping else 0,
            "feet_slide": sum(self.foot_speed(BODIES[foot]) for foot in range(2) if peak[foot] > 1),
            "dof_pos_limits": np.maximum(0, np.abs(q - middle) - reach)[self.joints("ankle")].sum(),
            "joint_deviation_hip": np.abs(q - self.default)[self.joints("hip_yaw", "hip_roll")].sum(),
            "joint_deviation_arms": np.abs(q - self.default)[self.joints("shoulder", "elbow", "wrist")].sum(),
            "joint_deviation_torso": np.abs(q - self.default)[self.joints("waist")].sum(),
            "error_vel_xy": float(np.linalg.norm(command - linear[:2])),
            "error_vel_yaw": abs(goal.turn - angular[2]),
        }

    def observe(self) -> Array:
        model, data, goal = self.model, self.data, self.goal
        axes, torso = data.body("pelvis").xmat.reshape(3, 3), data.body("torso_link")
        goal.turn = np.clip(0.5 * np.angle(np.exp(1j * goal.heading) / complex(*axes[:2, 0])), -1, 1)
        grid = [yaw_axes(torso) @ [x / 10, y / 10, 0] for y in range(-5, 6) for x in range(-8, 9) if self.rough]
        scan = np.clip([torso.xpos[2] - ground_height(model, data, torso.xpos + offset) - 0.5 for offset in grid], -1, 1)
        root = [data.qvel[:3] @ axes, data.qvel[3:6], -axes[2], [goal.x, goal.y, goal.turn]]
        return np.concatenate([*root, data.qpos[7:] - self.default, data.qvel[6:], self.action, scan])


def stumble(model: mujoco.MjModel, rough: bool, rng: np.random.Generator) -> tuple[Array, Array]:
    """A float32 state from a drop under random actions. Some have only landed, and some have fallen."""
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    tile = np.array([rng.integers(10) - 4.5, rng.choice([0, 3, 4, 7, 16, 19]) - 9.5, 0])
    spot = rough * 8 * tile + rng.uniform(-3, 3, 3) * [1, 1, 0]
    around = [spot + [x, y, 0] for x in (-0.2, 0.2) for y in (-0.2, 0.2)]
    data.qpos[:3] += spot + [0, 0, max(ground_height(model, data, point) for point in around)]
    mujoco.mju_quatIntegrate(data.qpos[3:7], [0, 0, 1], rng.uniform(-np.pi, np.pi))
    strength, steps = rng.choice([0.1, 0.6]), rng.choice([5, 10, 15, 25, 200])
    while steps > 0 and all(model.geom_bodyid[c.geom2] != model.body("torso_link").id for c in data.contact):
        state, steps = (data.qpos.astype(np.float32), data.qvel.astype(np.float32)), steps - 1
        data.ctrl = model.key_qpos[0, 7:] + strength * rng.normal(size=model.nu)
        mujoco.mj_step(model, data, DECIMATION)
    return state[0].astype(np.float64), state[1].astype(np.float64)


def episode_arrays(model: mujoco.MjModel, rough: bool, rng: np.random.Generator) -> dict[str, Array]:
    (qpos, qvel), slow = stumble(model, rough, rng), rng.choice([0.08, 1, 1, 1])
    goal = np.array([slow * rng.random(), slow * rng.uniform(-0.5, 0.5), rng.uniform(-np.pi, np.pi), rng.uniform(-1, 1)])
    actions = (rng.choice([0.2, 1.5]) * rng.normal(size=(STEPS, model.nu))).astype(np.float32).astype(np.float64)
    episode, steps = Episode(model, rough, qpos, qvel, Goal(*goal)), list[dict[str, float]]()
    rewards, observations = np.zeros(STEPS), []
    while len(steps) < STEPS and not (steps and steps[-1]["termination_penalty"]):
        terms = episode.step(actions[len(steps)])
        terms |= {name: DT * DECIMATION * weights[rough] * terms[name] for name, weights in WEIGHTS.items()}
        rewards[len(steps)] = sum(terms[name] for name in WEIGHTS)
        steps.append(terms)
        observations.append(episode.observe())
    sums = {name: np.sum([terms[name] for terms in steps]) for name in steps[0]}
    metrics = {name: total / (STEPS * DT * DECIMATION if name in WEIGHTS else len(steps)) for name, total in sums.items()}
    success = metrics["error_vel_xy"] < 0.5 and metrics["error_vel_yaw"] < 0.8
    given = {"qpos": qpos, "qvel": qvel, "goals": goal, "actions": actions}
    seen = observations[min(len(steps), STEPS - 1) - 1]  # before the time-out
    outcome = {"rewards": rewards, "observations": seen, "length": len(steps), "success": success}
    return {name: np.array(value) for part in (given, metrics, outcome) for name, value in part.items()}


def idle_heights() -> Array:
    """Of the pelvis under zero actions, from the start pose until the torso lands."""
    model = compile_model(False)
    episode, heights = Episode(model, False, model.key_qpos[0], np.zeros(model.nv), Goal(0, 0, 0, 0)), []
    while not episode.step(np.zeros(model.nu))["termination_penalty"]:
        heights.append(episode.data.qpos[2])
    return np.array(heights)


def velocity_arrays() -> dict[str, Array]:
    arrays = {"idle_heights": idle_heights()}
    for ground, rough in (("flat", False), ("rough", True)):
        model, rng = compile_model(rough), np.random.default_rng(2)
        episodes = [episode_arrays(model, rough, rng) for _ in range(STATES)]
        arrays |= {f"{ground}_{name}": np.array([episode[name] for episode in episodes]) for name in episodes[0]}
    return arrays
