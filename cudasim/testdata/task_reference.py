"""One step of each task, from Isaac Lab's definitions and MuJoCo's physics."""

from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import NDArray

from velocity_reference import velocity_arrays

Array = NDArray[np.float64]
PERIOD = 2 / 120
STATES = 96


@dataclass
class Walker:
    physics_steps: int
    feet: list[str]
    action_scale: float
    scales: tuple[float, float, float]  # angular velocity, joint velocity, wrench
    alive: float
    costs: tuple[float, float, float]  # action, energy, limit
    threshold: float
    death: float
    height: float


ANT_FEET = ["front_left_foot", "front_right_foot", "left_back_foot", "right_back_foot"]
WALKERS = {
    "Isaac-Ant-Direct": Walker(2, ANT_FEET, 0.5, (1, 0.2, 0.1), 0.5, (0.005, 0.05, 0.1), 0.99, -2, 0.31),
    "Isaac-Humanoid-Direct": Walker(
        4, ["left_foot", "right_foot"], 1, (0.25, 0.1, 0.01), 2, (0.01, 0.005, 0.25), 0.98, -1, 0.8
    ),
}


def wrap(angle: float) -> float:
    return (angle + np.pi) % (2 * np.pi) - np.pi


def cartpole(model: mujoco.MjModel, data: mujoco.MjData, action: Array) -> tuple[Array, float, bool]:
    data.ctrl = 100 * action
    mujoco.mj_step(model, data, 2)
    (x, angle), (speed, spin) = data.qpos, data.qvel
    ended = abs(x) > 3
    reward = PERIOD * ((-2 if ended else 1) - wrap(angle) ** 2 - 0.01 * abs(speed) - 0.005 * abs(spin))
    return np.array([x, angle, speed, spin]), reward, ended


def foot_wrench(model: mujoco.MjModel, data: mujoco.MjData, name: str) -> Array:
    body = model.body(name)
    torque, force = np.split(data.cfrc_int[body.id], 2)
    arm = data.xanchor[body.jntadr[0]] - data.subtree_com[body.rootid[0]]
    axes = data.xmat[body.id].reshape(3, 3)
    return np.concatenate([force @ axes, (torque - np.cross(arm, force)) @ axes])


def walk(model: mujoco.MjModel, data: mujoco.MjData, action: Array, task: Walker) -> tuple[Array, float, bool]:
    def to_target() -> Array:
        return np.array([1000 - data.qpos[0], -data.qpos[1], 0])

    before = np.linalg.norm(to_target())
    data.ctrl = task.action_scale * np.clip(action, -1, 1)
    mujoco.mj_step(model, data, task.physics_steps - 1)
    mujoco.mj_forward(model, data)
    mujoco.mj_rnePostConstraint(model, data)
    wrenches = np.concatenate([foot_wrench(model, data, foot) for foot in task.feet])
    mujoco.mj_step(model, data)

    flat = np.zeros(9)
    mujoco.mju_quat2Mat(flat, data.qpos[3:7])
    axes, target = flat.reshape(3, 3), to_target()
    up, heading = axes[2, 2], axes[:, 0] @ target / np.linalg.norm(target)
    yaw, roll = np.arctan2(axes[1, 0], axes[0, 0]), np.arctan2(axes[2, 1], axes[2, 2])
    low, high = model.jnt_range[1:].T
    scaled, speeds = 2 * (data.qpos[7:] - low) / (high - low) - 1, data.qvel[6:]
    gear = model.actuator_gear[:, 0] / model.actuator_gear[:, 0].max()
    angles = [yaw, roll, wrap(np.arctan2(target[1], target[0]) - yaw), up, heading]
    root = [data.qpos[2:3], data.qvel[:3] @ axes, task.scales[0] * data.qvel[3:6], angles]
    observation = np.concatenate([*root, scaled, task.scales[1] * speeds, task.scales[2] * wrenches, action])

    ended = data.qpos[2] < task.height
    beyond = np.maximum(0, np.abs(scaled) - task.threshold) / (1 - task.threshold)
    costs = np.dot(task.costs, [action @ action, np.abs(action * speeds * gear).sum(), gear @ beyond])
    progress = (before - np.linalg.norm(target)) / PERIOD
    rate = progress + task.alive * (not ended) + 0.1 * (up > 0.93) + 0.5 * min(1.0, float(heading) / 0.8) - costs
    return observation, PERIOD * rate + task.death * ended, ended


def task_arrays(model: mujoco.MjModel, task: str, states: dict[str, Array]) -> dict[str, Array]:
    if task == "Isaac-Velocity-Flat-G1":
        return velocity_arrays()
    data = mujoco.MjData(model)
    actions = np.random.default_rng(1).uniform(-1.3, 1.3, (STATES, model.nu)).astype(np.float32).astype(np.float64)
    results = []
    for qpos, qvel, action in zip(states["qpos"], states["qvel"], actions):
        mujoco.mj_resetData(model, data)
        data.qpos, data.qvel = qpos, qvel
        results.append(walk(model, data, action, WALKERS[task]) if task in WALKERS else cartpole(model, data, action))
    observations, rewards, ended = map(np.array, zip(*results))
    return {"actions": actions, "observations": observations, "rewards": rewards, "terminated": ended}
