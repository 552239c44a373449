# A folder that runs without Python: pyinstaller packaging/musrec.spec
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from musrec_desktop.audio.mel_filters import MFS_SCALE, NETWORK_SCALE, cache_filters

# librosa only designs the filters, so that is done here, and it and its compiler are left out.
cache_filters()
filters = [(scale.cache_file, "musrec_desktop/resources") for scale in (MFS_SCALE, NETWORK_SCALE)]

# Qt's plug-ins for these would bring in QML, PDF and GTK. The C library repeats the Python module.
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
COLLECT(executable, parts, name="musrec")
