"""Copying a list's music to a folder or a device, with progress."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QTimer
from PySide6.QtWidgets import QComboBox, QGridLayout, QProgressBar, QWidget

from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.errors import UserError, describe
from musrec_desktop.playlists.copying.copy import LOSSY_FORMATS, CopyReport, PlaylistCopy, m3u_name
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.progress import Activity, Progress
from musrec_desktop.text import counted, shown_path, span
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.choose_path import choose_folder
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Line, Text, caption
from musrec_desktop.ui.widgets.layouts import boxed, row
from musrec_desktop.ui.widgets.text_table import TextTable

_SETTING = "copying"
_REPAINT_MS = 100
_QUIT_SECONDS = 2  # waited on quitting, so that a half-written file is removed
_EXPLANATION = (
    "The folder gets the music and a playlist file. Copying again brings it up to date. Files "
    "that musrec did not put there are never changed."
)


class CopyPlaylistDialog(Dialog):
    """Asks where to copy to, and shows progress. Closing it stops the copying."""

    def __init__(self, parent: QWidget, store: Store, name: str, ids: Sequence[int]) -> None:
        super().__init__(parent, "Copy to a folder")
        self._store, self._name, self._ids = store, name, ids
        remembered = store.settings.get(_SETTING, {})
        self._folder_name, self.format = Line(), QComboBox()
        self.format.setAccessibleName("Lossless files")
        self.format.addItem("Copy them as they are", "")
        for lossy, title in LOSSY_FORMATS.items():
            self.format.addItem(f"Convert to {title}", lossy)
        self.format.setCurrentIndex(max(0, self.format.findData(remembered.get("lossy", ""))))
        choose = partial(choose_folder, self, "Copy to a folder", self.set_folder)
        self._choose = button("Choose…", choose, "folder-open")
        self._choose.setAutoDefault(True)
        form = QGridLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setColumnStretch(1, 1)
        form.addWidget(caption("Folder"), 0, 0)
        form.addLayout(row(self._folder_name, self._choose), 0, 1)
        form.addWidget(caption("Lossless files"), 1, 0)
        form.addWidget(self.format, 1, 1)
        self._choices = boxed(form)
        self._bar, self.status = QProgressBar(textVisible=False), Text()
        self.failures = TextTable("Tracks that were not copied", ["Track", "Why"])
        self.lay_out(
            Text(f"{name}: {counted(len(ids), 'track')}", scale=1.15, bold=True),
            Text(_EXPLANATION, muted=True),
            self._choices,
            self._bar,
            self.status,
            self.failures,
            accept="Copy",
        )
        self.setMinimumWidth(560)
        self._bar.hide()
        self.failures.hide()
        self.set_folder(Path(remembered["folder"]) if "folder" in remembered else None)
        # Set by the copying thread, and shown by the timer.
        self._progress = Progress(Activity.PREPARING, 0)
        self._outcome: CopyReport | Exception | None = None
        self._timer = QTimer(self, interval=_REPAINT_MS)
        self._timer.timeout.connect(self._show_progress)
        self._loop = loop = BackgroundLoop("copy", self._copy, self._finish)
        self.destroyed.connect(lambda: loop.close())
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._stop_for_quitting)

    def set_folder(self, folder: Path | None) -> None:
        self._folder = folder
        self._folder_name.setText(shown_path(folder) if folder else "None chosen")
        self.accept_button.setEnabled(folder is not None)
        (self.accept_button if folder else self._choose).setFocus()

    def accept(self) -> None:
        """Start copying, and stay open."""
        self._lossy, self._outcome = self.format.currentData(), None
        self._cores = self._store.settings.get(Setting.CORES)
        choices = {"folder": str(self._folder), "lossy": self._lossy}
        self._store.settings.remember(_SETTING, choices)
        self.failures.hide()
        self._set_busy(True)
        self._loop.request()

    def reject(self) -> None:
        if self._timer.isActive():
            self._store.message.emit("Stopped copying. The next time carries on from there.")
        self._loop.close()
        super().reject()

    def _copy(self) -> None:
        """Copy the files. This runs on the background thread."""
        if not self._folder or not self._folder.is_dir():
            raise UserError("The folder is not there. Is the device connected?")
        catalogue, m3u = self._store.snapshot.catalogue, self._folder / m3u_name(self._name)
        with self._loop.workers(self._cores) as pool:
            job = PlaylistCopy(self._store.library, catalogue, self._ids, m3u, self._lossy, pool)
            with closing(iter(job)) as steps:
                for progress in steps:
                    self._progress = progress
                    self._loop.wait(seconds=0)
        self._finish(job.report)

    def _finish(self, outcome: CopyReport | Exception) -> None:
        self._outcome = outcome

    def _stop_for_quitting(self) -> None:
        self._loop.close(wait_seconds=_QUIT_SECONDS)

    def _set_busy(self, is_busy: bool) -> None:
        self._choices.setEnabled(not is_busy)
        self.accept_button.setEnabled(not is_busy)
        self._bar.setVisible(is_busy)
        self.reject_button.setText("Cancel" if is_busy else "Close")
        if is_busy:
            self._timer.start()
        else:
            self._timer.stop()

    def _show_progress(self) -> None:
        if (outcome := self._outcome) is None:
            activity, done, total, seconds_left = self._progress
            self._bar.setRange(0, total or 0)
            self._bar.setValue(done)
            count = f": {done:,} of {total:,}" if total else ""
            left = (
                f", about {span(seconds_left)} left" if seconds_left and seconds_left >= 60 else ""
            )
            self.status.setText(f"{activity}{count}{left}")
            return
        self._set_busy(False)
        self.status.setText(describe(outcome) if isinstance(outcome, Exception) else str(outcome))
        if isinstance(outcome, CopyReport) and outcome.failures:
            self.failures.show_rows([[track.headline, why] for track, why in outcome.failures])
            self.failures.show()
            self.adjustSize()
