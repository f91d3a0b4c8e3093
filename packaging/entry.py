"""Where the standalone starts: mends what freezing changes, then hands over to main."""

import multiprocessing
import os
import sys

from PySide6.QtCore import QCoreApplication

from main import main


def spare_other_programs() -> None:
    """A program that Reducta opens, such as LibreOffice, would otherwise load our libraries in place of its own."""
    # Without the variable, Qt has only PyInstaller's qt.conf to go by, where a comma or quote breaks the path.
    QCoreApplication.addLibraryPath(os.environ.pop("QT_PLUGIN_PATH"))
    for name in ("LD_LIBRARY_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that a further Reducta sets them again


multiprocessing.freeze_support()  # a worker process runs this same program
if sys.platform == "linux":
    spare_other_programs()
sys.exit(main())
