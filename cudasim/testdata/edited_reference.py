"""Writes MuJoCo's steps of edited/crane.xml. State i has kind i % 15 of its parameters edited, and kind 14 is all."""

import copy
from collections import defaultdict

import mujoco
import numpy as np

from reference import HERE, STATES, Array, varied_states

KINDS = """BODY_MASS BODY_CENTRE BODY_INERTIA BODY_WRENCH DRIVE_STIFFNESS DRIVE_DAMPING POSITION_TARGET VELOCITY_TARGET
EFFORT_TARGET POSITION_LIMITS VELOCITY_LIMIT EFFORT_LIMITS DOF_ARMATURE DOF_FRICTION""".split()
FAR = 1e30
Parameters = dict[str, Array]


def with_servos(spec: mujoco.MjSpec) -> mujoco.MjModel:
    """Gives every hinge and slide an actuator named after it, idle where the file has none."""
    for joint in spec.joints:
        if int(joint.type) >= int(mujoco.mjtJoint.mjJNT_SLIDE) and spec.actuator(f"servo_{joint.name}") is None:
            idle = spec.add_actuator(name=f"servo_{joint.name}", target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
            idle.biastype, idle.gainprm[0] = mujoco.mjtBias.mjBIAS_AFFINE, 0
    model = spec.compile()
    # These shortcuts hold only for the compiled inertial frames.
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
    model.body_sameframe, model.geom_sameframe, model.site_sameframe = 0, 0, 0
    return model


def servos(model: mujoco.MjModel) -> list[tuple[int, int, int]]:
    """The joint, dof and actuator of each servo."""
    ids = [mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_ACTUATOR, f"servo_{model.joint(j).name}") for j in range(model.njnt)]
    return [(joint, model.jnt_dofadr[joint], actuator) for joint, actuator in enumerate(ids) if actuator >= 0]


def matrix(quat: Array) -> Array:
    flat = np.zeros(9)
    mujoco.mju_quat2Mat(flat, quat)
    return flat.reshape(3, 3)


def compiled(model: mujoco.MjModel, ctrl: Array) -> Parameters:
    p: Parameters = {kind: np.zeros(model.nv) for kind in KINDS}
    p["BODY_MASS"], p["BODY_CENTRE"] = model.body_mass.copy(), model.body_ipos.copy()
    p["BODY_INERTIA"] = np.array([matrix(q) * moments @ matrix(q).T for q, moments in zip(model.body_iquat, model.body_inertia)])
    p["BODY_WRENCH"], p["VELOCITY_LIMIT"] = np.zeros((model.nbody, 6)), np.full(model.nv, FAR)
    p["POSITION_LIMITS"] = np.where(model.jnt_limited[:, None], model.jnt_range, [-FAR, FAR])[model.dof_jntid]
    p["EFFORT_LIMITS"] = np.where(model.jnt_actfrclimited[:, None], model.jnt_actfrcrange, [-FAR, FAR])[model.dof_jntid]
    p["DOF_ARMATURE"], p["DOF_FRICTION"] = model.dof_armature.copy(), model.dof_frictionloss.copy()
    for _, dof, actuator in servos(model):
        p["DRIVE_STIFFNESS"][dof], p["DRIVE_DAMPING"][dof] = -model.actuator_biasprm[actuator, 1:3]
        p["POSITION_TARGET"][dof] = ctrl[actuator]
    return p


def edited(model: mujoco.MjModel, p: Parameters, qpos: Array, rng: np.random.Generator) -> Parameters:
    e = {kind: values.copy() for kind, values in p.items()}
    e["BODY_MASS"] *= rng.uniform(0.5, 2, model.nbody)
    e["BODY_WRENCH"][1:] = rng.normal(0, [3, 3, 3, 0.2, 0.2, 0.2], (model.nbody - 1, 6))
    # Not the bodies that MuJoCo takes to be simple, nor those whose inertial frames are sensed.
    for body in (model.body(name).id for name in ("plinth", "mast", "boom", "ballast", "cuff")):
        e["BODY_CENTRE"][body] += rng.normal(0, 0.05, 3)
        spread = rng.normal(0, 0.05, (3, 3))
        e["BODY_INERTIA"][body] += spread @ spread.T
    e["DOF_ARMATURE"] += rng.uniform(0, 0.05, model.nv)
    e["DOF_FRICTION"] = rng.uniform(-0.2, 0.5, model.nv).clip(0)
    for joint, dof, _ in servos(model):
        for kind, most in zip(KINDS[4:9], (20, 2, 1, 2, 3)):
            e[kind][dof] = rng.uniform(0, most)
        e["POSITION_LIMITS"][dof] = qpos[model.jnt_qposadr[joint]] + rng.normal(0, 0.04) + np.array([-0.02, 0.02])
        e["VELOCITY_LIMIT"][dof], e["EFFORT_LIMITS"][dof] = rng.uniform(0, 0.5), rng.uniform([-0.3, 0], [0, 0.3])
    return e


def apply(model: mujoco.MjModel, p: Parameters) -> None:
    # MuJoCo keeps the mass matrix of a simple body among its constants.
    slides = model.jnt_type[model.dof_jntid] == int(mujoco.mjtJoint.mjJNT_SLIDE)
    model.dof_M0 += p["DOF_ARMATURE"] - model.dof_armature + slides * (p["BODY_MASS"] - model.body_mass)[model.dof_bodyid]
    model.body_mass, model.body_ipos, model.body_subtreemass = p["BODY_MASS"], p["BODY_CENTRE"], p["BODY_MASS"]
    for body in range(model.nbody - 1, 0, -1):
        model.body_subtreemass[model.body_parentid[body]] += model.body_subtreemass[body]
        axes = matrix(model.body_iquat[body])
        if not np.allclose(axes * model.body_inertia[body] @ axes.T, p["BODY_INERTIA"][body]):
            model.body_inertia[body], axes = np.linalg.eigh(p["BODY_INERTIA"][body])
            mujoco.mju_mat2Quat(model.body_iquat[body], (axes * np.linalg.det(axes)).ravel())
    model.dof_armature, model.dof_frictionloss = p["DOF_ARMATURE"], p["DOF_FRICTION"]
    for joint, dof, actuator in servos(model):
        kp, kv, position, velocity, effort = (p[kind][dof] for kind in KINDS[4:9])
        model.actuator_gainprm[actuator, 0] = 0
        model.actuator_biasprm[actuator, :3] = kp * position + kv * velocity + effort, -kp, -kv
        model.jnt_limited[joint], model.jnt_range[joint] = True, p["POSITION_LIMITS"][dof]
        model.jnt_actfrclimited[joint], model.jnt_actfrcrange[joint] = True, p["EFFORT_LIMITS"][dof]


def step(base: mujoco.MjModel, p: Parameters, state: dict[str, Array]) -> mujoco.MjData:
    model = copy.copy(base)
    apply(model, p)
    data = mujoco.MjData(model)
    data.qpos, data.qvel, data.act, data.qacc_warmstart = (state[name] for name in ("qpos", "qvel", "act", "warmstart"))
    data.ctrl[: len(state["ctrl"])], data.mocap_pos, data.mocap_quat = state["ctrl"], state["mocap"][:, :3], state["mocap"][:, 3:]
    mujoco.mj_kinematics(model, data)
    data.xfrc_applied = np.einsum("bij,bkj->bki", data.xmat.reshape(-1, 3, 3), p["BODY_WRENCH"].reshape(-1, 2, 3)).reshape(-1, 6)
    mujoco.mj_step(model, data)
    # MuJoCo has no velocity limit.
    data.qpos, data.qvel = state["qpos"], data.qvel.clip(-p["VELOCITY_LIMIT"], p["VELOCITY_LIMIT"])
    mujoco.mj_integratePos(model, data.qpos, data.qvel, model.opt.timestep)
    return data


def main() -> None:
    path, rng = HERE / "edited" / "crane.xml", np.random.default_rng(1)
    states, model = varied_states(mujoco.MjModel.from_xml_path(str(path))), with_servos(mujoco.MjSpec.from_file(str(path)))
    out: dict[str, list[Array]] = defaultdict(list)
    for index in range(STATES):
        state = {name: rows[index] for name, rows in states.items()}
        p = compiled(model, np.pad(state["ctrl"], (0, model.nu - len(state["ctrl"]))))
        out["unedited_qvel"].append(step(model, p, state).qvel.copy())
        edits, chosen = edited(model, p, state["qpos"], rng), index % (len(KINDS) + 1)
        p |= {kind: edits[kind] for kind in KINDS[chosen : chosen + 1] or KINDS}
        after = step(model, p, state)
        for name, values in (p | {"next_qpos": after.qpos, "next_qvel": after.qvel, "sensordata": after.sensordata}).items():
            out[name].append(values.copy())
    arrays = {name: np.ravel(np.array(values)).astype(np.float32) for name, values in [*states.items(), *out.items()]}
    np.savez_compressed(path.with_suffix(".npz"), allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
