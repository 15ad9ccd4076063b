"""Writes MuJoCo's contacts for random poses of each pair of geom types; `make reference` runs it.

    collision_reference.py [SCALE]   SCALE multiplies the number of poses, for a closer look
"""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FOLDER = Path(__file__).parent / "collision"
FIXED = 2  # geoms of the world in pairs.xml
# Poses of each pair of types, each geom's margin, and whether multiccd is on.
VARIANTS = {"default": (40, 0.0, True), "margin": (20, 0.002, True), "single": (10, 0.0, False)}


def turned(quat: Array, turn: Array) -> Array:
    quat = quat.copy()
    mujoco.mju_quatIntegrate(quat, turn, 1)
    return quat


def orientation(base: Array, aligned: bool, rng: np.random.Generator) -> Array:
    """Any orientation, or one that lays a face or a side nearly level with the base."""
    if not aligned:
        return turned(base, rng.normal(0, 2, 3))
    level = turned(turned(base, rng.normal(0, rng.choice([3e-4, 1e-2]), 3)), np.array([0, 0, rng.uniform(0, 7)]))
    return turned(level, np.array([rng.integers(3) * np.pi / 2, 0, 0]))


def place(model: mujoco.MjModel, data: mujoco.MjData, geoms: tuple[int, int], aligned: bool, rng: np.random.Generator) -> None:
    """Lowers the second geom onto the first, until they overlap by a random depth."""
    data.qpos = model.qpos0
    first, second = (data.qpos[7 * (geom - FIXED) :][:7] for geom in geoms)
    start, base = model.geom_pos[geoms[0]], model.geom_quat[geoms[0]]
    if geoms[0] >= FIXED:
        start, base = np.zeros(3), turned(np.array([1.0, 0, 0, 0]), rng.normal(0, 2, 3))
        first[:] = [*start, *orientation(base, aligned, rng)]
    second[3:] = orientation(base, aligned, rng)
    up, aside = np.zeros(3), np.zeros(3)
    mujoco.mju_rotVecQuat(up, np.array([0, 0, 1.0]), base)
    mujoco.mju_rotVecQuat(aside, rng.uniform(-1, 1, 3) * [1, 1, 0] * (0.3 if geoms[0] < FIXED else 0.06), base)
    depth, low, high = np.exp(rng.uniform(np.log(3e-4), np.log(2e-2))), 0.0, 0.5
    for _ in range(16):
        height = (low + high) / 2
        second[:3] = start + aside + height * up
        data.qpos = data.qpos.astype(np.float32)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        low, high = (height, high) if data.ncon and data.contact.dist.min() < -depth else (low, height)


def geom_pairs(model: mujoco.MjModel, poses: int) -> Iterator[tuple[int, int]]:
    for types in itertools.combinations_with_replacement(range(8), 2):
        firsts, seconds = (np.flatnonzero(model.geom_type == kind) for kind in types)
        choices = [(a, b) for a in firsts for b in seconds if a != b and b >= FIXED]
        yield from itertools.islice(itertools.cycle(choices), poses)


def pair_arrays(poses: int, margin: float, multiccd: bool) -> dict[str, Array]:
    spec = mujoco.MjSpec.from_file(str(FOLDER / "pairs.xml"))
    for geom in spec.geoms:
        geom.margin = margin
    # Without any margin or gap, MuJoCo's search for the depth of a box or a mesh in a prism stops short.
    spec.geoms[1].gap = 1e-9
    spec.option.disableflags = 0 if multiccd else int(mujoco.mjtDisableBit.mjDSBL_MULTICCD)
    model = spec.compile()
    rng, data = np.random.default_rng(0), mujoco.MjData(model)
    rows, contacts = [], []
    for geoms in geom_pairs(model, poses):
        place(model, data, geoms, rng.random() < 0.5, rng)
        rows.append([*geoms, data.ncon, *(x for geom in geoms for x in data.qpos[7 * max(0, geom - FIXED) :][:7])])
        contacts += [[c.dist, *c.pos, *c.frame[:3] * (1 if c.geom[0] == geoms[0] else -1)] for c in data.contact]
    return {"poses": np.array(rows), "contacts": np.array(contacts)}


def resting_arrays(path: Path) -> dict[str, Array]:
    """The positions after three seconds, and the mean speeds in the last of them."""
    model = mujoco.MjModel.from_xml_path(str(path))
    data, speeds = mujoco.MjData(model), np.zeros(model.nv)
    for _ in range(round(3 / model.opt.timestep)):
        mujoco.mj_step(model, data)
        speeds += np.abs(data.qvel) * (data.time > 2) * model.opt.timestep
    return {"qpos": data.qpos, "speeds": speeds}


def main() -> None:
    scale = int(sys.argv[1]) if sys.argv[1:] else 1
    groups = {name: pair_arrays(scale * poses, margin, multiccd) for name, (poses, margin, multiccd) in VARIANTS.items()}
    groups |= {path.stem: resting_arrays(path) for path in sorted(FOLDER.glob("resting_*.xml"))}
    arrays = {f"{group}_{name}": np.ravel(value).astype(np.float32) for group, values in groups.items() for name, value in values.items()}
    np.savez_compressed(FOLDER / "reference.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
