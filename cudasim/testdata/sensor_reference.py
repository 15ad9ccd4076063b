"""Writes what Isaac Lab's sensors should read in cudasim/sensors/testdata/yard.xml, by MuJoCo."""

from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FOLDER = Path(__file__).parent.parent / "sensors" / "testdata"
STATES = 64
TOUCHING = ["cube", "ball", "trunk", "shin", "foot"]
FRAMES = ["tip", "chest", "toe"]
JOINTED = ["arm", "thigh", "shin"]


def scatter(model: mujoco.MjModel, data: mujoco.MjData, random: np.random.Generator) -> None:
    """Throws everything about, and lets it fall for a while, so that contacts are natural ones."""
    mujoco.mj_resetData(model, data)
    mujoco.mj_integratePos(model, data.qpos, random.normal(0, 0.02, model.nv), 1)
    data.qvel = random.normal(0, 0.7, model.nv)
    mujoco.mj_step(model, data, int(random.integers(20, 200)))
    data.qpos, data.qvel = data.qpos.astype(np.float32), data.qvel.astype(np.float32)
    mujoco.mj_forward(model, data)
    mujoco.mj_rnePostConstraint(model, data)


def normal_forces(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    forces, local = np.zeros((model.nbody, 3)), np.zeros(6)
    for index, contact in enumerate(data.contact):
        mujoco.mj_contactForce(model, data, index, local)
        for sign, geom in zip((-1, 1), contact.geom):
            forces[model.geom_bodyid[geom]] += sign * local[0] * contact.frame[:3]
    return forces[[model.body(name).id for name in TOUCHING]]


def frame(model: mujoco.MjModel, data: mujoco.MjData, name: str) -> dict[str, Array]:
    site, source = data.site(name), data.site("chest")
    axes, source_axes = site.xmat.reshape(3, 3), source.xmat.reshape(3, 3)
    velocity, acceleration = np.zeros(6), np.zeros(6)
    mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_SITE, site.id, velocity, 1)
    mujoco.mj_objectAcceleration(model, data, mujoco.mjtObj.mjOBJ_SITE, site.id, acceleration, 1)
    gravity = axes.T @ model.opt.gravity
    return {
        "pos": site.xpos.copy(),
        "axes": axes.copy(),
        "relative_pos": source_axes.T @ (site.xpos - source.xpos),
        "relative_axes": source_axes.T @ axes,
        "ang_vel": velocity[:3],
        "lin_vel": velocity[3:],
        "ang_acc": acceleration[:3],
        "proper_acc": acceleration[3:],
        "lin_acc": acceleration[3:] + gravity,
        "gravity": gravity / np.linalg.norm(gravity),
    }


def wrench(model: mujoco.MjModel, data: mujoco.MjData, name: str) -> dict[str, Array]:
    body, state = model.body(name), data.body(name)
    torque, force = state.cfrc_int[:3], state.cfrc_int[3:]
    lever = data.xanchor[body.jntadr[0] + body.jntnum[0] - 1] - data.subtree_com[body.rootid[0]]
    inward = state.xmat.reshape(3, 3).T
    return {"force": inward @ force, "torque": inward @ (torque - np.cross(lever, force))}


def main() -> None:
    model = mujoco.MjModel.from_xml_path(str(FOLDER / "yard.xml"))
    data, random = mujoco.MjData(model), np.random.default_rng(0)
    arrays: dict[str, list[Array]] = {}
    for _ in range(STATES):
        scatter(model, data, random)
        parts = [{"qpos": data.qpos.copy(), "qvel": data.qvel.copy(), "contact": normal_forces(model, data)}]
        for part in parts + [frame(model, data, name) for name in FRAMES] + [wrench(model, data, name) for name in JOINTED]:
            for name, values in part.items():
                arrays.setdefault(name, []).append(values)
    np.savez_compressed(FOLDER / "yard.npz", allow_pickle=False, **{name: np.array(rows, np.float32).ravel() for name, rows in arrays.items()})


if __name__ == "__main__":
    main()
