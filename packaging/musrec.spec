# A folder that runs without Python: pyinstaller packaging/musrec.spec
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from musrec_desktop.audio.mel_filters import MFS_SCALE, NETWORK_SCALE, cache_filters

# librosa only designs the filters, so that is done here, and it and its compiler are left out.
cache_filters()
filters = [(scale.cache_file, "musrec_desktop/resources") for scale in (MFS_SCALE, NETWORK_SCALE)]

# Qt's plug-ins would bring in QML, PDF and GTK. ONNX Runtime's module has its C library built in.
UNUSED = (
    "Qt6Qml", "Qt6Quick", "Qt6Pdf", "Qt6VirtualKeyboard", "qtvirtualkeyboard", "libqpdf",
    "libqgtk3", "Qt/translations", "libonnxruntime.so",
)

analysis = Analysis(
    ["../musrec_desktop/__main__.py"],
    pathex=[".."],
    datas=[
        ("../resources", "musrec_desktop/resources"),
        *filters,
        *copy_metadata("musrec_desktop"),
        *collect_data_files("chardet"),
        *collect_data_files("qtawesome", includes=["fonts/phosphor-*"]),
    ],
    hiddenimports=[
        "_cffi_backend",  # for miniaudio
        *collect_submodules("musrec_desktop.cli"),
        *collect_submodules("chardet"),
        *collect_submodules("dbus_fast"),
    ],
    excludes=["librosa", "llvmlite", "matplotlib", "numba", "pandas", "soundfile", "tkinter"],
)
parts = [
    part
    for part in analysis.binaries + analysis.datas
    if not any(name in part[0] for name in UNUSED)
]
executable = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="musrec")
bundle = COLLECT(executable, parts, name="musrec")

# Debugging symbols are an eighth of it. Stripping breaks the libraries that wheels carry in *.libs.
if sys.platform == "linux" and shutil.which("strip"):
    libraries = Path(bundle.name).rglob("*.so*")
    own = [path for path in libraries if path.parent.suffix != ".libs" and not path.is_symlink()]
    subprocess.run(["strip", "--strip-unneeded", *own], check=True)
