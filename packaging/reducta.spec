# The PyInstaller description. Build with `python packaging/build.py`.
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

ROOT = Path(SPECPATH).parent

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources" / part), f"resources/{to}") for part, to in (("style.qss", ""), ("icons", "icons"), ("examples", "examples"))],
    # chardet's modules are compiled, so their imports cannot be traced.
    hiddenimports=collect_submodules("chardet"),
    excludes=["tkinter", "pytest", "mypy", "setuptools", "pygments", "rich", "dask", "distributed"],
    # numba caches a kernel only if its source file exists.
    module_collection_mode={"engine": "py"},
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="reducta", upx=False)
COLLECT(program, analysis.binaries, analysis.datas, name="reducta", upx=False)
