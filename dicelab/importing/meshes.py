"""The user's own STL, OBJ or 3MF, as a body to throw."""

import io
import re
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import DiceError, FileError, LimitError, reported_as_damage
from dicelab.core.processes import within_memory
from dicelab.physics.rigid import RigidBody, mesh_body
from dicelab.store.files import PathLike, decode, display_name, file_format, read_bytes
from dicelab.store.meshes import MESH_FORMATS

if TYPE_CHECKING:
    import trimesh

_STL_HEADER, _STL_TRIANGLE = 84, 50
# More than a few small holes are no slip of an exporter, but damage.
_MOST_OPEN_EDGES = 40
_DAMAGED = "It is damaged, or is not {}."
_TOO_MANY = f"It has over {limits.MAX_MESH_TRIANGLES:,} triangles. Simplify the mesh."


def _bare_geometry(text: str) -> bytes:
    """Return only the geometry.

    Names in odd encodings, files of materials, and textures are left out.
    """
    lines = (" ".join(line.split()) for line in re.split("[\r\n]", text.replace("\\\n", " ")))
    kept = (
        re.sub(r"/\S*", "", line) if line.startswith("f ") else line
        for line in lines
        if line and not line.startswith(("mtllib", "usemtl", "#", "vt ", "vn "))
    )
    return "".join(f"{line}\n" for line in kept).encode("ascii", "ignore")


def _parsed(
    load: Callable[..., "trimesh.Trimesh"], data: bytes, ending: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the corners and the triangles.

    trimesh's `load` is passed in so that a second process has imported it before its memory is counted.
    """
    with reported_as_damage(_DAMAGED.format(ending.upper())):
        mesh = load(io.BytesIO(data), file_type=ending, process=False)
    if len(mesh.faces) > limits.MAX_MESH_TRIANGLES:
        raise LimitError(_TOO_MANY)
    return np.asarray(mesh.vertices), np.asarray(mesh.faces)


def _unpacked_3mf(data: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Return the corners and the triangles. A few kilobytes can stand for millions of copies of a part."""
    import trimesh

    with reported_as_damage(_DAMAGED.format("3MF")):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_MESH_BYTES:
                raise LimitError(f"Unpacked, it is over the limit of {limits.MAX_MESH_BYTES:,} bytes.")
        parse = partial(_parsed, trimesh.load_mesh, data, "3mf")
        return within_memory(parse, len(data), "Export the one die alone, as STL.")


def _loaded(data: bytes, ending: str) -> "trimesh.Trimesh":
    import trimesh

    if not data.strip():
        raise FileError("It is empty.")
    stated = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    if ending == "stl" and len(data) == _STL_HEADER + stated * _STL_TRIANGLE:
        if stated > limits.MAX_MESH_TRIANGLES:
            raise LimitError(_TOO_MANY)
    elif ending != "3mf":
        data = _bare_geometry(decode(data))
    vertices, faces = _unpacked_3mf(data) if ending == "3mf" else _parsed(trimesh.load_mesh, data, ending)
    return trimesh.Trimesh(vertices, faces, process=False)


def _open_edges(mesh: "trimesh.Trimesh") -> int:
    _, uses = np.unique(mesh.edges_sorted @ (len(mesh.vertices), 1), return_counts=True)
    return int((uses % 2).sum())


def _close_holes(mesh: "trimesh.Trimesh") -> int:
    """Close the holes of a triangle or two, and return how many there were. Refuse any other."""
    if not (gaps := _open_edges(mesh)):
        return 0
    count = len(mesh.faces)
    if gaps <= _MOST_OPEN_EDGES:
        mesh.fill_holes()
    if _open_edges(mesh):
        raise FileError(
            f"It is open: {gaps:,} of its edges border a hole, and only a few holes of a triangle or two can "
            "be closed here. Close it in a mesh editor."
        )
    mesh.fix_normals(multibody=False)
    faces, is_patch = np.array(mesh.faces), (mesh.face_adjacency >= count).all(axis=1)
    # Four corners can be joined in two ways. The hollow one would take a bite out of the die.
    for at in np.flatnonzero(is_patch & ~mesh.face_adjacency_convex):
        pair, ends, tips = (
            mesh.face_adjacency[at],
            mesh.face_adjacency_edges[at],
            mesh.face_adjacency_unshared[at],
        )
        for face, end, tip in zip(pair, ends, tips[::-1], strict=True):
            faces[face, faces[face] == end] = tip
    mesh.faces = faces
    return len(faces) - count - int(is_patch.sum())


def _close(mesh: "trimesh.Trimesh") -> int:
    """Make the mesh a closed and consistently wound one, and return how many holes that closed."""
    if not len(mesh.faces):
        raise FileError("It has no triangles: it is empty, damaged or cut short.")
    if not np.isfinite(mesh.vertices).all() or not 0 <= mesh.faces.min() <= mesh.faces.max() < len(
        mesh.vertices
    ):
        raise FileError("Some of its corners are missing, or are not numbers.")
    mesh.remove_unreferenced_vertices()
    if np.linalg.matrix_rank(mesh.vertices - mesh.vertices[0]) < 3:
        raise FileError("It is flat: all of it lies in one plane.")
    # Corners are merged within a fixed distance, whatever the file's unit.
    scale = 100 / mesh.extents.max()
    mesh.vertices = mesh.vertices * scale
    if not mesh.is_watertight:
        mesh.merge_vertices()
        mesh.update_faces((mesh.faces != np.roll(mesh.faces, 1, axis=1)).all(axis=1))
    holes = _close_holes(mesh)
    if not mesh.is_winding_consistent:
        mesh.fix_normals()
    mesh.vertices = mesh.vertices / scale
    return holes


def _check_is_one(mesh: "trimesh.Trimesh") -> None:
    """Refuse a second die beside the first. Cavities and inlays are fine."""
    from scipy.sparse.csgraph import connected_components

    _, parts = connected_components(mesh.edges_sparse, directed=False)
    low, high = np.full((2, parts.max() + 1, 3), np.inf) * [[[1]], [[-1]]]
    np.minimum.at(low, parts, mesh.vertices)
    np.maximum.at(high, parts, mesh.vertices)
    largest = (high - low).prod(axis=1).argmax()
    if ((low > high[largest]) | (high < low[largest])).any():
        raise FileError("It holds several separate objects. Export the one die alone.")


def open_mesh(path: PathLike) -> RigidBody:
    """Return a mesh as a body of even density, for `throw`. Its faces have letters, and no numbers yet."""
    ending, data = file_format(path, MESH_FORMATS), read_bytes(path, limits.MAX_MESH_BYTES)
    try:
        holes = _close(mesh := _loaded(data, ending))
        _check_is_one(mesh)
        return mesh_body(Path(path).name, np.asarray(mesh.vertices), np.asarray(mesh.faces), holes)
    except DiceError as error:
        raise type(error)(f"Cannot throw {display_name(path)}. {error}") from error
