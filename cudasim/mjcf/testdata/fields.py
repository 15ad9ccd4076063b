"""Writes the arrays that MuJoCo compiles models into; `make reference` runs it.

    fields.py OUT.json.gz PATH...    each PATH is a model, or a folder whose models are all taken
"""

import gzip
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
WANTED = re.compile(r"n[a-z]+$|qpos|(body|jnt|dof|geom|site|cam|light|hfield|pair|exclude|tendon|eq|actuator|sensor|key)_|mesh_(vert|vertnum|facenum)$")


def hull_volume(model: mujoco.MjModel, mesh: int) -> float:
    graph = model.mesh_graph[model.mesh_graphadr[mesh] :]
    vertices, faces = graph[:2]
    triangles = graph[2 + 3 * vertices + 3 * faces :][: 3 * faces].reshape(-1, 3)
    return float(np.linalg.det(model.mesh_vert[model.mesh_vertadr[mesh] + triangles].astype(float)).sum() / 6)


def clear_unused(model: mujoco.MjModel, fields: dict[str, Array]) -> None:
    """Clears what MuJoCo stores and never reads."""
    fields["actuator_gainprm"][:, 3:] = fields["actuator_biasprm"][:, 3:] = fields["actuator_dynprm"][:, 1:] = 0
    fields["actuator_gainprm"][model.actuator_gaintype == 0, 1:] = 0
    fields["actuator_biasprm"][model.actuator_biastype == 0] = 0
    fields["eq_data"][model.eq_objtype == int(mujoco.mjtObj.mjOBJ_SITE), :10] = 0
    fields["eq_data"][model.eq_type != int(mujoco.mjtEq.mjEQ_WELD), 10] = 1
    bit = mujoco.mjtDisableBit
    internal = sum(map(int, [bit.mjDSBL_MIDPHASE, bit.mjDSBL_AUTORESET, bit.mjDSBL_NATIVECCD, bit.mjDSBL_ISLAND]))
    fields["opt.disableflags"] = np.array(model.opt.disableflags & ~internal, float)
    is_field = model.geom_type == int(mujoco.mjtGeom.mjGEOM_HFIELD)
    used = np.isin(np.arange(model.nmesh), model.geom_dataid[~is_field])
    fields["mesh_vert"] = fields["mesh_vert"][np.repeat(used, model.mesh_vertnum)]
    fields["mesh_vertnum"][~used] = fields["mesh_facenum"][~used] = 0
    fields["geom_dataid"][~is_field & (model.geom_type != int(mujoco.mjtGeom.mjGEOM_MESH))] = -1


def derived(model: mujoco.MjModel) -> dict[str, list[float]]:
    """What the compiled model implies, for the parts of ours that are no arrays."""
    data = mujoco.MjData(model)
    mujoco.mj_integratePos(model, data.qpos, np.sin(np.arange(model.nv) + 1.0), 0.5)
    mujoco.mj_kinematics(model, data)
    alpha = [model.mat_rgba[material, 3] if material >= 0 else own for material, own in zip(model.geom_matid, model.geom_rgba[:, 3])]
    return {
        "moved_qpos": data.qpos.tolist(),
        "moved_poses": np.hstack([data.xpos, data.xquat]).ravel().tolist(),
        "hull_volume": [hull_volume(model, mesh) if model.mesh_graphadr[mesh] >= 0 else 0 for mesh in range(model.nmesh)],
        "invisible": [float(value == 0) for value in alpha],
    }


def texels(model: mujoco.MjModel, texture: int) -> list[float]:
    """A texture's width and height, and its first colours."""
    width, height = int(model.tex_width[texture]), int(model.tex_height[texture])
    colours = model.tex_data[model.tex_adr[texture] :][: width * height * model.tex_nchannel[texture]].reshape(width * height, -1)
    return [width, height, *colours[:1000, :3].ravel().tolist()]


def appearance(model: mujoco.MjModel) -> dict[str, list[float]]:
    """Materials and textures by geom, with the colours that MuJoCo's viewer would take."""
    data, scene, shown = mujoco.MjData(model), mujoco.MjvScene(model, 10000), mujoco.MjvOption()
    shown.geomgroup = 1
    mujoco.mj_forward(model, data)
    mujoco.mjv_updateScene(model, data, shown, None, mujoco.MjvCamera(), mujoco.mjtCatBit.mjCAT_ALL, scene)
    lamp, clip = model.vis.headlight, model.vis.map
    fields = {
        "headlight": (lamp.active * np.hstack([lamp.ambient, lamp.diffuse, lamp.specular])).tolist(),
        "clip": [clip.znear * model.stat.extent, clip.zfar * model.stat.extent],
    }
    for sky in np.flatnonzero(model.tex_type == int(mujoco.mjtTexture.mjTEXTURE_SKYBOX))[:1]:
        fields["skybox"] = texels(model, int(sky))
    for geom in scene.geoms[: scene.ngeom]:
        if geom.objtype != mujoco.mjtObj.mjOBJ_GEOM:
            continue
        fields[f"material{geom.objid}"] = [*geom.rgba.tolist(), geom.emission, geom.specular, geom.shininess]
        material, mesh = model.geom_matid[geom.objid], model.geom_dataid[geom.objid]
        if material >= 0 and (texture := model.mat_texid[material, mujoco.mjtTextureRole.mjTEXROLE_RGB]) >= 0:
            fields[f"mapping{geom.objid}"] = [int(model.tex_type[texture]), *model.mat_texrepeat[material].tolist(), int(model.mat_texuniform[material])]
            fields[f"texture{geom.objid}"] = texels(model, texture)
        if geom.type == mujoco.mjtGeom.mjGEOM_MESH and model.mesh_texcoordadr[mesh] >= 0:
            corners = model.mesh_facetexcoord[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
            fields[f"texcoord{geom.objid}"] = model.mesh_texcoord[model.mesh_texcoordadr[mesh] + corners].ravel().tolist()
    return fields


def compiled(path: Path) -> dict[str, list[float]]:
    model = mujoco.MjModel.from_xml_path(str(path))
    values = {name: getattr(model, name) for name in dir(model) if WANTED.match(name) and name != "names"}
    values |= {f"opt.{name}": getattr(model.opt, name) for name in dir(model.opt) if name[0] != "_"}
    values["stat.meaninertia"] = model.stat.meaninertia
    fields = {name: np.array(value, float) for name, value in values.items() if not callable(value)}
    clear_unused(model, fields)
    return {name: np.ravel(value).tolist() for name, value in fields.items()} | derived(model) | appearance(model)


def main() -> None:
    if len(sys.argv) < 3 or not mujoco.__version__.startswith("3.12."):
        sys.exit(f"{__doc__}\nIt needs MuJoCo 3.12; this is {mujoco.__version__}.")
    out, *paths = (Path(argument).resolve() for argument in sys.argv[1:])
    os.chdir(tempfile.gettempdir())  # where MuJoCo leaves its log of warnings
    models = {}
    for path in paths:
        for file in sorted(path.rglob("*.xml")) if path.is_dir() else [path]:
            try:
                fields = compiled(file)
            except ValueError as error:
                if file == path:
                    raise
                print(f"skipping {file}: {str(error).splitlines()[0]}")
                continue
            if fields["nv"] != [0]:
                models[os.path.relpath(file, out.parent)] = fields
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(gzip.compress(json.dumps(models).encode(), mtime=0))


if __name__ == "__main__":
    main()
