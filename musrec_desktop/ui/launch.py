"""Starting the window."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import cast

from PySide6.QtCore import QProcess, QTimer

import musrec_desktop.ui.import_hook  # noqa: F401
from musrec_desktop.errors import DamagedLibraryError, UserError, describe
from musrec_desktop.library.backups import back_up_on_closing, restore
from musrec_desktop.library.database import Library, default_path
from musrec_desktop.runtime.memory import share_one_heap
from musrec_desktop.ui.desktop.application import Application
from musrec_desktop.ui.desktop.media_controls import WindowControls
from musrec_desktop.ui.desktop.session import SessionEnd
from musrec_desktop.ui.desktop.single_instance import SingleInstance
from musrec_desktop.ui.dialogs.basic import message_box
from musrec_desktop.ui.error_reports import damage_box, start_log
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.window import Window

# Each call from Qt into Python waits this long at most for a busy thread; the default is 5 ms.
_THREAD_SWITCH_SECONDS = 0.00005
_DESKTOP_DELAY_MS = 1000
_NO_DISPLAY = "There is no display for the window; musrec --help lists the commands"


def launch(library_path: Path | None, paths: list[Path], *, restoring: bool = False) -> None:
    """Open the window, if need be after going back to the newest backup."""
    application = start_application()
    library_path = library_path or default_path()
    instance = SingleInstance(library_path)
    if not instance.claim(paths):
        return
    start_log()
    window = Window(_open_library(library_path, restoring))

    def receive(paths: list[Path]) -> None:
        window.bring_forward()
        window.all_actions.files.open_paths(paths)

    sys.excepthook = lambda _, error, __: window.context.store.failed.emit(cast(Exception, error))
    instance.listen(receive)
    application.paths_opened.connect(receive)
    SessionEnd(application, window.save_now, window.close)
    window.closed.connect(application.exit)
    window.show()
    window.all_actions.files.open_paths(paths)
    QTimer.singleShot(_DESKTOP_DELAY_MS, window, lambda: _join_desktop(window))
    application.exec()
    instance.stop_listening()
    if unsaved := window.context.store.unsaved:
        message_box(None, describe(unsaved[0])).exec()
    if window.errors.restore_wanted:
        _start_again_to_restore(library_path)
    else:
        instance.release()
        back_up_on_closing(window.context.store.library)
    # All that was confirmed is written. Threads that wait on a dead drive must not hold us up.
    os._exit(0)


def _start_again_to_restore(library_path: Path) -> None:
    """Windows cannot set an open library aside, so a new process does, once this one has gone."""
    program = [] if getattr(sys, "frozen", False) else ["-m", "musrec_desktop"]
    words = ["--library", os.fspath(library_path), "open", "--restore"]
    QProcess.startDetached(sys.executable, program + words)


def _open_library(path: Path, restoring: bool) -> Library:
    try:
        if restoring:
            restore(path)
        return Library.open(path)
    except DamagedLibraryError:
        box = damage_box(None, path)
        box.exec()
        if box.buttonRole(box.clickedButton()) != box.ButtonRole.AcceptRole:
            raise
        restore(path)
        return Library.open(path)
    except (UserError, OSError) as error:
        message_box(None, describe(error)).exec()
        raise


def _join_desktop(window: Window) -> None:
    window.context.player.audio.start()
    controls = WindowControls(
        window.bring_forward,
        window.close,
        window.all_actions.playback.play.trigger,
        window.all_actions.files.open_paths,
        window.winId,
    )
    # Imported late, since each would add to the start: D-Bus 6%.
    if sys.platform == "win32":
        from musrec_desktop.ui.desktop.windows_controls import WindowsControls as SystemControls
    elif sys.platform == "darwin":
        from musrec_desktop.ui.desktop.macos_controls import MacControls as SystemControls
    elif sys.platform == "linux":
        from musrec_desktop.ui.desktop.mpris import Mpris as SystemControls
    else:
        return
    with suppress(OSError):  # a system without the service only has no media keys
        SystemControls(window.context.store, window.context.player, controls).start()


def start_application() -> Application:
    shows = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, shows)):
        raise UserError(_NO_DISPLAY)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    share_one_heap()
    application = set_properties(Application(), applicationName="musrec", desktopFileName="musrec")
    if not application.screens():
        raise UserError(_NO_DISPLAY)
    theme.install(application)
    return application
