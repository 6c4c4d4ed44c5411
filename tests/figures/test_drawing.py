import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from dicelab import get_die
from dicelab.core.errors import SetupError
from dicelab.figures.charts.layers import Axis, Scale
from dicelab.figures.charts.plot import ticks
from dicelab.figures.die.model import Camera
from dicelab.figures.qt_setup import check_qt, ctypes, debian_package
from dicelab.figures.rolls import Role
from dicelab.figures.trials import trial_chips
from dicelab.shapes.geometry import turn
from dicelab.shapes.shape import shape
from dicelab.unbias.von_neumann import Trial

vectors = st.tuples(*[st.floats(-3, 3)] * 3)


@given(vectors)
def test_turn_against_scipy(vector):
    assert turn(vector) == pytest.approx(Rotation.from_rotvec(vector).as_matrix(), abs=1e-9)


@given(vectors, st.sampled_from(["cube", "pentagonal-hexecontahedron", "bipyramid:faces=16"]))
def test_the_face_under_the_pointer_is_the_face_drawn_there(vector, name):
    solid, camera = shape(name).body.solid, Camera(turn(vector), (300, 200), 150)
    for face in np.flatnonzero(camera.sees(solid)):
        assert camera.face_at(solid, *camera.project(solid.centres[face])) == face
    assert camera.face_at(solid, 0, 0) is None


@given(st.lists(st.integers(1, 40), min_size=1, max_size=40), st.integers(5, 12))
def test_a_shortened_trial_still_shows_its_repeat(rolls, room):
    trial = Trial(1, 40, tuple(rolls))
    chips = trial_chips(trial, room, get_die("d40"))
    assert len(chips) <= room
    marked = [int(text) for text, role in chips if role is Role.REPEAT]
    assert all(rolls.count(value) > 1 for value in marked)
    assert (len(set(marked)) < len(marked)) == (len(set(rolls)) < len(rolls))


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis("", 0, 2.2), ["0", "1", "2"]),
        (Axis("", 0, 2400), ["0", "500", "1,000", "1,500", "2,000"]),
        (Axis("", 0, 3.1e6), ["0", "1 million", "2 million", "3 million"]),
        (Axis("", 0, 0.32, Scale.SHARE), ["0%", "10%", "20%", "30%"]),
        (Axis("", 0, 3.1, Scale.LOG), ["1", "10", "100", "1,000"]),
        (
            Axis("", -0.5, 119.5, names={i: str(i + 1) for i in range(120)}),
            ["20", "40", "60", "80", "100", "120"],
        ),
    ],
)
def test_ticks_are_round_and_readable(axis, expected):
    assert list(ticks(axis, 150, upright=True).values()) == expected


@pytest.mark.parametrize(
    ("library", "package"),
    [("libEGL.so.1", "libegl1"), ("libX11.so.6", "libx11-6"), ("libglib-2.0.so.0", "libglib2.0-0")],
)
def test_debian_package_names(library, package):
    assert debian_package(library) == package


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all its libraries")
def test_a_missing_system_library_is_named_with_its_package(monkeypatch):
    def load(_path):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file: No such file or directory")

    monkeypatch.setattr(ctypes, "CDLL", load)
    with pytest.raises(SetupError, match=r"libxcb-cursor\.so\.0 is missing.*apt install libxcb-cursor0"):
        check_qt("xcb")
