"""Meshes as files for a slicer or a modelling program."""

from dicelab.core.die import Die
from dicelab.shapes.mesh import DEFAULT_SIZE_MM, die_mesh
from dicelab.store.files import PathLike, file_format, write_atomically

MESH_FORMATS = ("stl", "obj")


def save_mesh(die: Die, path: PathLike, size: float = DEFAULT_SIZE_MM) -> None:
    """Write the die in millimetres, in the format that the file's ending names."""
    ending = file_format(path, MESH_FORMATS)
    mesh = die_mesh(die, size)
    data = mesh.export(file_type=ending, **({"header": "dicelab; millimetres"} if ending == "obj" else {}))
    write_atomically(path, data if isinstance(data, bytes) else str(data).encode())
