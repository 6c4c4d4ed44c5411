# For PyInstaller. Run it through build_app.py, which first prepares the icons and the licences.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import dicelab

root = Path(SPECPATH).parent
prepared = root / "build/prepared"
icon = {"win32": str(prepared / "dicelab.ico"), "darwin": str(prepared / "dicelab.icns")}.get(sys.platform)
left_out = (root / "packaging/left-out.txt").read_text(encoding="utf-8").splitlines()

analysis = Analysis(
    [str(root / "packaging/app.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "dicelab/resources"),
        (str(root / "docs"), "dicelab/docs"),
        (str(root / "dicelab/__init__.pyi"), "dicelab"),
        (str(prepared / "licences"), "licences"),
        # It reads its own version when it is imported.
        *copy_metadata("gmpy2"),
        *copy_metadata("optype"),
        # AnyDice's grammar.
        *collect_data_files("dyceum", includes=["**/*.lark"]),
    ],
    # Tabs, commands and library names are imported by name.
    hiddenimports=collect_submodules("dicelab"),
    hookspath=[str(root / "packaging/hooks")],
    runtime_hooks=[str(root / "packaging/without_opengl.py")],
    excludes=[name for name in left_out if name and not name.startswith("#")],
    # numba keeps compiled code only for functions whose source it can find.
    module_collection_mode={"dicelab.physics": "py"},
)
analysis.datas = [entry for entry in analysis.datas if "translations" not in Path(entry[0]).parts]
code = PYZ(analysis.pure)
# On Windows a program either has a console or has none, so there are two.
programs = [("dicelab", sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(("dicelab-cli", True))
folder = COLLECT(
    *(EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon) for name, console in programs),
    analysis.binaries,
    analysis.datas,
    name="dicelab",
)
if sys.platform == "darwin":
    BUNDLE(folder, name="dicelab.app", icon=icon, bundle_identifier="org.dicelab.dicelab", version=dicelab.__version__)
