# A folder that runs without Python: pyinstaller packaging/musrec.spec
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

analysis = Analysis(
    ["../musrec_desktop/__main__.py"],
    pathex=[".."],
    datas=[
        ("../resources", "musrec_desktop/resources"),
        *copy_metadata("musrec_desktop"),
        *collect_data_files("chardet"),
        *collect_data_files("qtawesome", includes=["fonts/phosphor-*"]),
    ],
    hiddenimports=[
        *collect_submodules("musrec_desktop.cli"),
        *collect_submodules("chardet"),
        *collect_submodules("dbus_fast"),
    ],
    excludes=["matplotlib", "tkinter"],
)
executable = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="musrec")
COLLECT(executable, analysis.binaries, analysis.datas, name="musrec")
