"""What Wine lacks and Windows has, so that the tests can be run there."""

import ctypes.util
import sys

import pytest

from dicelab.core.resources import windows_fonts

IS_WINDOWS = sys.platform == "win32"

needs_system_fonts = pytest.mark.skipif(
    IS_WINDOWS and not any(windows_fonts().glob("*.tt?")), reason="Wine comes with no fonts to fall back on"
)


def skip_without_rust():
    """resvg and calamine are written in Rust."""
    if IS_WINDOWS and not ctypes.util.find_library("bcryptprimitives"):
        pytest.skip("Wine 8 lacks bcryptprimitives.dll, which code in Rust needs")


def skip_without_surrogates_in_names(folder):
    try:
        if IS_WINDOWS:
            (folder / "\ud800").touch()
    except OSError:
        pytest.skip("Wine cannot put half a character into a file's name, as Windows can")
