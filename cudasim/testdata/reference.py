"""Writes what MuJoCo computes for the test models; `make reference` runs it.

    reference.py own [NAME...]       the project's models, into reference/ beside this file
    reference.py external MODELS OUT other people's models, into the folder OUT
    reference.py rate MODEL NOISE    MuJoCo's steps per second on one thread, under testspeed's controls
"""

import copy
import sys
import time
import tomllib
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

from task_reference import task_arrays

Array = NDArray[np.float64]
HERE = Path(__file__).parent
BUILTIN = HERE.parent / "tasks" / "builtin"
EXTERNAL = """isaac_ant/nv_ant isaac_humanoid/nv_humanoid mjwarp_g1/scene_flat mjwarp_g1/scene_hfield
mjwarp_humanoid/humanoid mjwarp_humanoid/three_humanoids mjwarp_panda/scene""".split()
STATES = 256
STAGED = 12  # states whose stages are kept too


def scatter(model: mujoco.MjModel, data: mujoco.MjData, rng: np.random.Generator) -> None:
    """Starts a rollout from a random pose, with some joints at or past their limits."""
    mujoco.mj_resetData(model, data)
    mujoco.mj_integratePos(model, data.qpos, rng.normal(0, 0.1, model.nv), 1)
    for joint in range(model.njnt):
        at, (low, high) = model.jnt_qposadr[joint], model.jnt_range[joint]
        if model.jnt_type[joint] == int(mujoco.mjtJoint.mjJNT_FREE) and rng.random() < 0.5:
            mujoco.mju_quatIntegrate(data.qpos[at + 3 : at + 7], rng.normal(0, 1, 3), 1)
        elif model.jnt_type[joint] >= int(mujoco.mjtJoint.mjJNT_SLIDE) and model.jnt_limited[joint]:
            data.qpos[at] = low + (high - low) * rng.choice([-0.002, rng.random(), rng.random(), 1.002])
    data.qvel = rng.normal(0, 1, model.nv)
    data.act = rng.normal(0, 0.5, model.na)
    data.mocap_pos += rng.normal(0, 0.03, (model.nmocap, 3))
    for quat in data.mocap_quat:
        mujoco.mju_quatIntegrate(quat, rng.normal(0, 0.2, 3), 1)


def varied_states(model: mujoco.MjModel) -> dict[str, Array]:
    """Float32 states from rollouts under random controls, nearly all with constraints at work."""
    rng, data = np.random.default_rng(0), mujoco.MjData(model)
    rows: dict[str, list[Array]] = {name: [] for name in ("qpos", "qvel", "act", "ctrl", "warmstart", "mocap")}
    while len(rows["qpos"]) < STATES:
        scatter(model, data, rng)
        strength = rng.choice([0.1, 0.5, 1.2])
        for step in range(int(1.2 / model.opt.timestep)):
            if step % 8 == 0:
                data.ctrl = rng.uniform(-strength, strength, model.nu)
            mujoco.mj_step(model, data)
            if rng.random() < model.opt.timestep * 6 * (1 if data.nefc else 0.05):
                warm = data.qacc_warmstart * (len(rows["qpos"]) % 2)
                mocap = np.hstack([data.mocap_pos, data.mocap_quat])
                for name, value in zip(rows, (data.qpos, data.qvel, data.act, data.ctrl, warm, mocap)):
                    rows[name].append(value.astype(np.float32).astype(np.float64))
    return {name: np.array(values[:STATES]) for name, values in rows.items()}


def stepped(model: mujoco.MjModel, states: dict[str, Array]) -> dict[str, Array]:
    data = mujoco.MjData(model)
    out: dict[str, list[Array]] = {}

    def keep(name: str, value: object) -> None:
        out.setdefault(name, []).append(np.array(value, dtype=np.float64).ravel())

    for index in range(STATES):
        mujoco.mj_resetData(model, data)
        data.qpos, data.qvel, data.act, data.ctrl, data.qacc_warmstart, mocap = (rows[index] for rows in states.values())
        data.mocap_pos, data.mocap_quat = mocap[:, :3], mocap[:, 3:]
        after = copy.copy(data)
        mujoco.mj_step(model, after)
        for name in ("qpos", "qvel", "act"):
            keep(f"next_{name}", getattr(after, name))
        # RK4 leaves its last evaluation behind, so the stages come from one of their own.
        mujoco.mj_forward(model, data)
        acting = [contact for contact in data.contact if contact.efc_address >= 0]
        keep("ncon", len(acting))
        keep("nefc", data.nefc)
        keep("sensordata", after.sensordata)
        if index >= STAGED:
            continue
        keep("qacc", after.qacc)
        for name in ("xpos", "xquat", "qfrc_bias", "qfrc_passive", "qfrc_actuator"):
            keep(name, getattr(data, name))
        mass = np.zeros((model.nv, model.nv))
        for column, unit in zip(mass, np.eye(model.nv)):
            mujoco.mj_mulM(model, data, column, unit)
        keep("mass", mass[np.tril_indices(model.nv)])
        keep("contacts", [[c.dist, *c.pos, *c.frame[:6], data.efc_D[c.efc_address]] for c in acting])
    return {name: np.concatenate(values) for name, values in out.items()}


def write(path: Path, out: Path) -> None:
    model = mujoco.MjModel.from_xml_path(str(path))
    converging = copy.copy(model)
    converging.opt.iterations = 100
    states = varied_states(converging)
    measured = states | stepped(model, states)
    preset = path.with_suffix(".toml")
    if preset.exists():
        measured |= task_arrays(model, tomllib.loads(preset.read_text())["id"], states)
    arrays = {name: np.ravel(value).astype(np.float32) for name, value in measured.items()}
    out.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out, allow_pickle=False, **arrays)


def rate(path: Path, deviation: float, worlds: int = 16, steps: int = 1000) -> float:
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    decay, bases = np.exp(-model.opt.timestep / 0.1), np.arange(model.nu) + 2
    low, high = np.where(model.actuator_ctrllimited, model.actuator_ctrlrange.T, [[-np.inf], [np.inf]])
    scale = deviation * np.sqrt(1 - decay**2) * np.where(model.actuator_ctrllimited, (high - low) / 2, 1)
    elapsed = 0.0
    for world in range(worlds):
        mujoco.mj_resetDataKeyframe(model, data, 0 if model.nkey else -1)
        centre, controls = data.ctrl.copy(), [data.ctrl.copy()]
        for step in range(steps):
            draw = np.array([mujoco.mju_Halton((step + 1) * (world + 1), base) for base in bases])
            controls.append(np.clip(decay * controls[-1] + (1 - decay) * centre + scale * (2 * draw - 1), low, high))
        for ctrl in controls[1:]:
            data.ctrl = ctrl
            start = time.perf_counter()
            mujoco.mj_step(model, data)
            elapsed += time.perf_counter() - start
    return worlds * steps / elapsed


def main() -> None:
    if not mujoco.__version__.startswith("3.12."):
        sys.exit(f"the reference is MuJoCo 3.12, not {mujoco.__version__}")
    match sys.argv[1:]:
        case ["own", *names]:
            for path in [*BUILTIN.glob("*.xml"), *HERE.glob("models/*.xml")]:
                if path.stem in names or not names:
                    write(path, HERE / "reference" / f"{path.stem}.npz")
        case ["external", models, out]:
            for name in EXTERNAL:
                write(Path(models, f"{name}.xml"), Path(out, f"{name.replace('/', '-')}.npz"))
        case ["rate", model, deviation]:
            print(rate(Path(model), float(deviation)))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
