"""Writes what mj_ray finds through each pixel of gallery.xml's cameras; `make reference` runs it."""

from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FOLDER = Path(__file__).parent
WORLDS, WIDTH, HEIGHT = 3, 70, 50
SHOWN_GROUPS = np.array([1, 1, 1, 0, 0, 0], np.uint8)


def window(model: mujoco.MjModel, data: mujoco.MjData, camera: int) -> tuple[Array, Array]:
    """The x of each column and the y of each row at a depth of 1, from the frustum that MuJoCo would draw."""
    scene, chosen = mujoco.MjvScene(model, 100), mujoco.MjvCamera()
    chosen.type, chosen.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, camera
    mujoco.mjv_updateCamera(model, data, chosen, scene)
    eye = scene.camera[0]
    half_width = eye.frustum_width or (eye.frustum_top - eye.frustum_bottom) / 2 * WIDTH / HEIGHT
    x = eye.frustum_center + half_width * ((2 * np.arange(WIDTH) + 1) / WIDTH - 1)
    y = eye.frustum_top + (eye.frustum_bottom - eye.frustum_top) * (np.arange(HEIGHT) + 0.5) / HEIGHT
    depth = 1 if eye.orthographic else eye.frustum_near
    return x / depth, y / depth


def cast(model: mujoco.MjModel, data: mujoco.MjData, camera: int) -> list[tuple[float, int, float]]:
    """Each pixel's depth, its geom, and the cosine between its ray and the surface's normal."""
    columns, rows = window(model, data, camera)
    turn, pixels = data.cam_xmat[camera].reshape(3, 3), []
    geom, normal = np.zeros(1, np.int32), np.zeros(3)
    for y in rows:
        for x in columns:
            offset, direction = ([x, y, 0], [0, 0, -1]) if model.cam_projection[camera] else ([0, 0, 0], [x, y, -1])
            ray = turn @ direction
            depth = mujoco.mj_ray(model, data, data.cam_xpos[camera] + turn @ offset, ray, SHOWN_GROUPS, True, -1, geom, normal)
            pixels.append((max(depth, 0), int(geom[0]), float(abs(normal @ ray) / np.linalg.norm(ray))))
    return pixels


def main() -> None:
    model = mujoco.MjModel.from_xml_path(str(FOLDER / "gallery.xml"))
    data, random = mujoco.MjData(model), np.random.default_rng(0)
    arrays: dict[str, list[Array]] = {}
    for _ in range(WORLDS):
        mujoco.mj_resetData(model, data)
        mujoco.mj_integratePos(model, data.qpos, random.normal(0, [0.1] * 3 + [0.5] * (model.nv - 3)), 1)
        mujoco.mju_quatIntegrate(data.mocap_quat[0], random.normal(0, 0.4, 3), 1)
        mujoco.mj_forward(model, data)
        found = {"qpos": data.qpos.copy(), "mocap": np.hstack([data.mocap_pos, data.mocap_quat])}
        for camera in range(model.ncam):
            for kind, values in zip(["depth", "geom", "facing"], np.transpose(cast(model, data, camera))):
                if kind != "facing" or camera == 0:
                    found[f"{model.camera(camera).name}.{kind}"] = values
        for name, values in found.items():
            arrays.setdefault(name, []).append(values)
    np.savez_compressed(FOLDER / "gallery.npz", allow_pickle=False, **{name: np.ravel(values).astype(np.float32) for name, values in arrays.items()})


if __name__ == "__main__":
    main()
