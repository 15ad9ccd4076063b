"""Writes yard.npz: some states of yard.xml with edited inertias, and MuJoCo's value of each asset's every property."""

import copy
from itertools import product
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Values = dict[str, Array]
HERE = Path(__file__).parent
WORLDS, SOFT_FACTOR, NO_LIMIT = 5, 0.8, float(np.finfo(np.float32).max)
K, A = "pos pose quat vel lin_vel ang_vel state".split(), "acc lin_acc ang_acc".split()


def xyzw(quat: Array) -> Array:
    return np.roll(quat, -1)


def parts(pose: Array, velocity: Array, acceleration: Array) -> Values:
    wholes = (pose[:3], pose, pose[3:], velocity, velocity[:3], velocity[3:], np.r_[pose, velocity])
    return dict(zip(K + A, (*wholes, acceleration, acceleration[:3], acceleration[3:])))


def of_body(model: mujoco.MjModel, data: mujoco.MjData, start: mujoco.MjData, body: int) -> Values:
    """Everything about one body, by the name that follows the subject."""

    def velocity(at: mujoco.MjData, frame: mujoco.mjtObj) -> Array:
        six = np.zeros(6)
        mujoco.mj_objectVelocity(model, at, frame, body, six, False)
        return np.roll(six, 3)

    acceleration, axes, centre = np.zeros(6), data.xmat[body].reshape(3, 3), np.zeros(4)
    mujoco.mj_objectAcceleration(model, data, mujoco.mjtObj.mjOBJ_BODY, body, acceleration, False)
    # MuJoCo's includes gravity's opposite, but for a body that cannot move.
    acceleration = np.roll(acceleration, 3) + np.r_[model.opt.gravity, 0, 0, 0] * (model.body_weldid[body] != 0)
    mujoco.mju_mulQuat(centre, data.xquat[body], model.body_iquat[body])
    link, com = np.r_[data.xpos[body], xyzw(data.xquat[body])], np.r_[data.xipos[body], xyzw(centre)]
    link_velocity, com_velocity = velocity(data, mujoco.mjtObj.mjOBJ_XBODY), velocity(data, mujoco.mjtObj.mjOBJ_BODY)
    out: Values = {}
    for frame, pose, moving in (("link_", link, link_velocity), ("com_", com, com_velocity), ("", link, com_velocity)):
        out |= {f"{frame}{name}_w": value for name, value in parts(pose, moving, acceleration).items()}
        out |= {f"{frame}lin_vel_b": moving[:3] @ axes, f"{frame}ang_vel_b": moving[3:] @ axes}
    local = parts(np.r_[model.body_ipos[body], xyzw(model.body_iquat[body])], acceleration, acceleration)
    out |= {f"com_{name}_b": local[name] for name in K[:3]}
    default = parts(np.r_[start.xpos[body], xyzw(start.xquat[body])], velocity(start, mujoco.mjtObj.mjOBJ_BODY), acceleration)
    out |= {f"default_{name}": default[name] for name in ("pose", "vel", "state")}
    principal = axes.T @ data.ximat[body].reshape(3, 3)
    out |= {"mass": model.body_mass[body], "inertia": (principal * model.body_inertia[body] @ principal.T).ravel()}
    down = model.opt.gravity / np.linalg.norm(model.opt.gravity)
    return out | {"projected_gravity_b": down @ axes, "heading_w": np.arctan2(axes[1, 0], axes[0, 0])}


def names(*choices: list[str]) -> list[str]:
    return ["_".join(word for word in words if word) for words in product(*choices)]


FRAMES = [*names(["link", "com"], K, ["w"]), "state_w"]
OWN_VELOCITIES = names(["link", "com"], ["lin_vel", "ang_vel"], ["b"])
OF_BODIES = [*FRAMES, *names(["com"], A, ["w"]), *names(["com"], K[:3], ["b"])]


def subject(word: str, values: Values, own: list[str]) -> Values:
    defaults = {f"default_{word}_{name}": values[f"default_{name}"] for name in ("pose", "vel", "state")}
    return {f"{word}_{name}": values[name] for name in own} | defaults | {name: values[name] for name in ("projected_gravity_b", "heading_w")}


def stacked(rows: list[Values]) -> Values:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def rigid(root: Values, bodies: Values) -> Values:
    return subject("root", root, FRAMES + OWN_VELOCITIES) | {f"body_{name}": bodies[name] for name in [*OF_BODIES, "mass", "inertia"]}


def collection(bodies: Values) -> Values:
    own = OF_BODIES + OWN_VELOCITIES + names(K + A, ["w"])
    out = subject("body", bodies, [*own, "mass", "inertia"]) | subject("object", bodies, [*own, "lin_vel_b", "ang_vel_b"])
    return out | {name: bodies[name] for name in ("com_pos_b", "com_quat_b")}


def jointed(model: mujoco.MjModel, data: mujoco.MjData, root: int, bodies: list[int], joint_names: list[str]) -> Values:
    joints = [model.joint(name).id for name in joint_names]
    dofs, places, ranges = model.jnt_dofadr[joints], model.jnt_qposadr[joints], model.jnt_range[joints]
    gains = -model.actuator_biasprm[[list(model.actuator_trnid[:, 0]).index(joint) for joint in joints]]
    middle, unlimited = ranges.mean(axis=1, keepdims=True), np.full(len(joints), NO_LIMIT)
    out = {f"joint_{name}": value for name, value in {
        "pos": data.qpos[places], "vel": data.qvel[dofs], "acc": data.qacc[dofs], "pos_target": model.qpos0[places], "vel_target": 0.0 * dofs,
        "stiffness": gains[:, 1], "damping": gains[:, 2], "armature": model.dof_armature[dofs], "friction_coeff": model.dof_frictionloss[dofs],
        "dynamic_friction_coeff": model.dof_frictionloss[dofs], "viscous_friction_coeff": model.dof_damping[dofs],
        "vel_limits": unlimited, "effort_limits": model.jnt_actfrcrange[joints, 1],
        "pos_limits": ranges, "pos_limits_lower": ranges[:, 0], "pos_limits_upper": ranges[:, 1],
    }.items()}
    out |= {"soft_joint_vel_limits": unlimited, "soft_joint_pos_limits": middle + SOFT_FACTOR * (ranges - middle)}
    out |= {"default_joint_pos": model.key_qpos[0, places], "default_joint_vel": model.key_qvel[0, dofs]}

    # qvel is this matrix times the asset's velocities, in which a free root spins about the world's axes.
    basis = np.eye(model.nv)[:, dofs]
    if model.body_dofnum[root] == 6:
        free = np.eye(model.nv)[:, model.body_dofadr[root] :][:, :6]
        basis = np.hstack([free[:, :3], free[:, 3:] @ data.xmat[root].reshape(3, 3).T, basis])
    for name, jacobian_of in (("link", mujoco.mj_jacBody), ("com", mujoco.mj_jacBodyCom)):
        jacobians = np.zeros((len(bodies), 6, model.nv))
        for body, jacobian in zip(bodies, jacobians):
            jacobian_of(model, data, jacobian[:3], jacobian[3:], body)
        out[f"body_{name}_jacobian_w"] = jacobians @ basis
    momenta, still = np.zeros_like(basis.T, order="C"), copy.copy(data)
    for momentum, velocity in zip(momenta, basis.T):
        mujoco.mj_mulM(model, data, momentum, velocity.copy())
    still.qvel = 0
    mujoco.mj_forward(model, still)
    return out | {"mass_matrix": momenta @ basis, "gravity_compensation_forces": still.qfrc_bias @ basis}


def world(rng: np.random.Generator) -> Values:
    model = mujoco.MjModel.from_xml_path(str(HERE / "yard.xml"))
    start, data = mujoco.MjData(model), mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, start, 0)
    mujoco.mj_forward(model, start)
    model.body_mass[1:] *= rng.uniform(0.5, 2, model.nbody - 1)
    model.body_inertia[1:] *= rng.uniform(0.5, 2, (model.nbody - 1, 1))
    model.body_ipos[1:] += rng.normal(0, 0.05, (model.nbody - 1, 3))
    for quat in model.body_iquat[1:]:
        mujoco.mju_quatIntegrate(quat, rng.normal(0, 1, 3), 1)
    mujoco.mj_setConst(model, data)
    mujoco.mj_resetData(model, data)
    mujoco.mj_integratePos(model, data.qpos, rng.uniform(0.4, 1, model.nv) * rng.choice([-1, 1], model.nv), 1)
    data.qvel = rng.uniform(0.5, 2, model.nv) * rng.choice([-1, 1], model.nv)
    mujoco.mj_forward(model, data)
    mujoco.mj_rnePostConstraint(model, data)

    def asset(root: str, bodies: str, joints: str) -> Values:
        top, ids = model.body(root).id, [model.body(name).id for name in bodies.split()]
        out = rigid(of_body(model, data, start, top), stacked([of_body(model, data, start, body) for body in ids]))
        return out | jointed(model, data, top, ids, joints.split()) if joints else out

    assets = {
        "robot": asset("trunk", "tail thigh trunk shin brace", "knee wag hip_pitch hip_roll"),
        "arm": asset("stand", "stand upper lower", "shoulder elbow"),
        "brick": asset("brick", "brick", ""),
        "objects": collection(stacked([of_body(model, data, start, model.body(name).id) for name in ("brick", "crate")])),
    }
    state = {"qpos": data.qpos, "qvel": data.qvel, "qacc": data.qacc}
    return state | {f"{asset}/{name}": value for asset, values in assets.items() for name, value in values.items()}


def main() -> None:
    rng = np.random.default_rng(0)
    arrays = stacked([world(rng) for _ in range(WORLDS)])
    arrays |= {f"{asset}/has_{axis}_ordering": np.array(float(asset == "robot")) for asset in ("robot", "arm") for axis in ("body", "joint")}
    np.savez_compressed(HERE / "yard.npz", allow_pickle=False, **{name: value.astype(np.float32, order="C") for name, value in arrays.items()})


if __name__ == "__main__":
    main()
