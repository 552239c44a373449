"""Starting the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QLoggingCategory
from PySide6.QtWidgets import QApplication

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library, default_path
from musrec_desktop.ui import single_instance, theme
from musrec_desktop.ui.dialogs import message_box
from musrec_desktop.ui.error_reports import start_log
from musrec_desktop.ui.window import Window

# Each call from Qt into Python waits this long at most for a busy thread; the default is 5 ms.
_THREAD_SWITCH_SECONDS = 0.0002


def launch(library_path: Path | None, paths: list[Path]) -> None:
    application = start_application()
    library_path = library_path or default_path()
    if single_instance.hand_over(library_path, paths):
        return
    start_log()
    try:
        library = Library.open(library_path)
    except UserError as error:
        message_box(None, str(error)).exec()
        raise
    window = Window(library)

    def receive(paths: list[Path]) -> None:
        window.bring_forward()
        window.files.open_paths(paths)

    sys.excepthook = lambda _, error, __: window.context.store.failed.emit(error)
    single_instance.listen(library_path, receive, window)
    window.show()
    window.files.open_paths(paths)
    application.exec()


def start_application() -> QApplication:
    shows = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, shows)):
        raise UserError("There is no display for the window; musrec --help lists the commands")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    application = QApplication(["musrec"], applicationName="musrec", desktopFileName="musrec")
    theme.follow_system(application)
    return application
