"""Installs, tests and removes musrec on Windows: python -m tests.packages.installer SETUP

It changes the current user's registry and Start menu, so it is for a machine without musrec.
"""

import os
import subprocess
import sys
import winreg
from pathlib import Path
from unittest.mock import patch

import pefile
import platformdirs

from tests.packages.smoke import smoke_test, wait_until

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs/musrec")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/musrec.lnk")
OPEN_WITH = r"Software\Classes\.mp3\OpenWithProgids", "musrec.music"
OPEN_COMMAND = r"Software\Classes\musrec.music\shell\open\command", ""
UNINSTALL = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\musrec", "UninstallString"
USER_PATH = "Environment", "Path"
LONG_PATH = ";".join(rf"%USERPROFILE%\tool {number}" for number in range(100))


def registry(key, name):
    """A value of the current user's, or None."""
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def set_user_path(value):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, value)


def has_console(program):
    with pefile.PE(program, fast_load=True) as file:
        return (
            file.OPTIONAL_HEADER.Subsystem == pefile.SUBSYSTEM_TYPE["IMAGE_SUBSYSTEM_WINDOWS_CUI"]
        )


def check_installing(setup):
    subprocess.run([setup, "/S"], check=True)
    (leftover := FOLDER / "_internal/of an earlier version").touch()
    subprocess.run([setup, "/S"], check=True)
    assert not leftover.exists()
    assert registry(*USER_PATH) == f"{LONG_PATH};{FOLDER}"
    assert SHORTCUT.exists() and registry(*OPEN_WITH) == ""
    assert registry(*OPEN_COMMAND) == f'"{FOLDER / "musrecw.exe"}" "%1"'
    assert has_console(FOLDER / "musrec.exe") and not has_console(FOLDER / "musrecw.exe")


def check_uninstalling():
    subprocess.run([FOLDER / "musrec.exe", "list"], check=True)  # which makes a library
    set_user_path(f"{registry(*USER_PATH)};C:\\later")
    subprocess.run(f"{registry(*UNINSTALL)} /S", check=True)
    wait_until(lambda: not FOLDER.exists())  # it carries on from a copy of itself
    assert registry(*USER_PATH) == f"{LONG_PATH};C:\\later"
    assert [registry(*value) for value in (OPEN_WITH, OPEN_COMMAND, UNINSTALL)] == [None] * 3
    assert not SHORTCUT.exists()
    assert (platformdirs.user_data_path("musrec") / "library.db").exists()


def main(setup):
    if registry(*UNINSTALL):
        sys.exit("musrec is installed already, and this test would remove it")
    own_path = registry(*USER_PATH) or ""
    set_user_path(LONG_PATH)
    try:
        check_installing(setup)
        try:
            # So that the program cannot borrow a library from the Python that built it.
            with patch.dict(os.environ, PATH=os.path.join(os.environ["WINDIR"], "system32")):
                smoke_test(FOLDER / "musrec.exe", FOLDER / "musrecw.exe")
        finally:
            check_uninstalling()
    finally:
        set_user_path(own_path)
    print(f"{setup} passed")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
