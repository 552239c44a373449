# A folder that runs without Python, and on macOS an app: pyinstaller packaging/musrec.spec
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImageReader

from musrec_desktop.audio.mel_filters import MFS_SCALE, NETWORK_SCALE, cache_filters
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.metadata.cue_sheets import CUE_SUFFIX
from musrec_desktop.metadata.formats import AUDIO_OR_VIDEO_SUFFIXES, AUDIO_SUFFIXES
from musrec_desktop.metadata.playlist_formats import PLAYLIST_SUFFIXES

VERSION = version("musrec_desktop")
OPENED_SUFFIXES = sorted(
    {*AUDIO_SUFFIXES, *PLAYLIST_SUFFIXES, CUE_SUFFIX} - {*AUDIO_OR_VIDEO_SUFFIXES}
)
# Qt's plug-ins would bring in QML, PDF and GTK. ONNX Runtime's module has its C library built in.
UNUSED = (
    "Qt6Qml", "Qt6Quick", "Qt6Pdf", "Qt6VirtualKeyboard", "qtvirtualkeyboard", "qpdf", "libqgtk3",
    "opengl32sw", "translations/qt", "libonnxruntime.so",
)


def icon(suffix):
    """Draw the icon in the format of this suffix, and return its path."""
    reader, path = QImageReader(str(RESOURCES / "musrec.svg")), Path(workpath, "musrec.png")
    reader.setScaledSize(reader.size() * 8)
    reader.read().save(str(path))
    Image.open(path).save(path.with_suffix(suffix))
    return str(path.with_suffix(suffix))


def windows_details():
    """The name that "Open with" and the task manager show, and the version."""
    from PyInstaller.utils.win32 import versioninfo as info

    texts = {"FileDescription": "musrec", "ProductName": "musrec", "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    language = info.VarStruct("Translation", [0x0409, 0x04B0])  # English, in Unicode
    numbers = (*map(int, VERSION.split(".")), 0)
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([language])],
    )


def write_installer_facts():
    """What installer.nsi needs to know."""
    lines = [f"!define VERSION {VERSION}", "!macro ForEachSuffix ACTION"]
    lines += [f"!insertmacro ${{ACTION}} {suffix}" for suffix in OPENED_SUFFIXES]
    Path(workpath, "facts.nsh").write_text("\n".join([*lines, "!macroend\n"]), "ascii")


def program(name, **options):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, **options)


# librosa only designs the filters, so that is done here, and it and its compiler are left out.
cache_filters()
filters = [(scale.cache_file, "musrec_desktop/resources") for scale in (MFS_SCALE, NETWORK_SCALE)]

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
    excludes=[
        "cryptography", "librosa", "llvmlite", "matplotlib", "numba", "pandas", "pytest",
        "soundfile", "tkinter",
    ],
)
archive = PYZ(analysis.pure)
parts = [
    part
    for part in analysis.binaries + analysis.datas
    if not any(name in Path(part[0]).as_posix() for name in UNUSED)
]

if sys.platform == "win32":  # where a program either always has a console or never has one
    details = {"icon": icon(".ico"), "version": windows_details()}
    programs = [program("musrec", **details), program("musrecw", console=False, **details)]
    write_installer_facts()
else:
    programs = [program("musrec", console=sys.platform != "darwin")]
bundle = COLLECT(*programs, parts, name="musrec")

if sys.platform == "darwin":
    viewer = {"CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"}
    extensions = [suffix.removeprefix(".") for suffix in OPENED_SUFFIXES]
    BUNDLE(
        bundle,
        name="musrec.app",
        icon=icon(".icns"),
        bundle_identifier="org.musrec.musrec",
        version=VERSION,
        info_plist={
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Music", "CFBundleTypeExtensions": extensions, **viewer},
                {"CFBundleTypeName": "Folder", "LSItemContentTypes": ["public.folder"], **viewer},
            ],
            "LSApplicationCategoryType": "public.app-category.music",
            "NSPrincipalClass": "NSApplication",
        },
    )

# Debugging symbols are an eighth of it. Stripping breaks the libraries that wheels carry in *.libs.
if sys.platform == "linux" and shutil.which("strip"):
    libraries = Path(bundle.name).rglob("*.so*")
    own = [path for path in libraries if path.parent.suffix != ".libs" and not path.is_symlink()]
    subprocess.run(["strip", "--strip-unneeded", *own], check=True)
