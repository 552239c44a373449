"""The one settings dialog. Changes take effect at once."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QListWidget, QSpinBox, QTabWidget, QWidget

from musrec_desktop.core import folders, tag_edits
from musrec_desktop.core.audio_output import AudioOutput
from musrec_desktop.core.edits import Edits
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.online import Online
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.history.forgetting import forget_root
from musrec_desktop.runtime.workers import core_count
from musrec_desktop.server.serving import Serving
from musrec_desktop.text import shown_path
from musrec_desktop.ui.dialogs.basic import Dialog, confirm
from musrec_desktop.ui.dialogs.choose_path import choose_folder
from musrec_desktop.ui.dialogs.device_settings import DeviceSettings
from musrec_desktop.ui.dialogs.online_settings import OnlineSettings
from musrec_desktop.ui.dialogs.playback_settings import PlaybackSettings
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.chips import LinkChip
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, caption
from musrec_desktop.ui.widgets.layouts import STRETCH, Part, boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties


class FolderList(QWidget):
    def __init__(
        self, title: str, add: Callable[[Path], object], remove: Callable[[int], object]
    ) -> None:
        super().__init__()
        self.folders = set_properties(
            QListWidget(), accessibleName=title, textElideMode=Qt.TextElideMode.ElideMiddle
        )
        self.folders.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.folders.setFixedHeight(3 * self.fontMetrics().height() + 12)
        self.add = action(
            self,
            f"Add to {title.lower()}",
            partial(choose_folder, self, title, add),
            "plus",
        )
        self.remove = action(
            self, f"Remove from {title.lower()}", lambda: remove(self.folders.currentRow()), "minus"
        )
        self.remove.setEnabled(False)
        self.folders.currentRowChanged.connect(lambda at: self.remove.setEnabled(at >= 0))
        heading = row(
            Line(title, bold=True), icon_button(self.add), icon_button(self.remove), spacing=0
        )
        self.setLayout(column(heading, self.folders, spacing=2))

    def show_paths(self, paths: list[bytes]) -> None:
        names = list(map(shown_path, paths))
        if names != [self.folders.item(at).text() for at in range(self.folders.count())]:
            self.folders.clear()
            self.folders.addItems(names)


class SettingsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        store: Store,
        edits: Edits,
        indexing: Indexing,
        online: Online,
        audio: AudioOutput,
        serving: Serving,
    ) -> None:
        super().__init__(parent, "Settings")
        self._store, self._edits, self._indexing = store, edits, indexing
        self.roots = FolderList(
            "Music folders", lambda path: indexing.add_paths([path]), self._ask_to_remove
        )
        self.excluded = FolderList(
            "Excluded folders", partial(self._set_excluded, excluded=True), self._include
        )
        self.cores = set_properties(
            QSpinBox(minimum=1, maximum=core_count()), accessibleName="Processor cores"
        )
        self.cores.setFixedWidth(72)
        self.cores.setValue(self._store.settings.get(Setting.CORES))
        self.cores.valueChanged.connect(self._set_cores)
        self.playback = PlaybackSettings(store.settings, audio)
        self.theme = set_properties(QComboBox(), accessibleName="Colours")
        for name, title in theme.THEMES.items():
            self.theme.addItem(title, name)
        self.theme.setCurrentIndex(self.theme.findData(store.settings.get(Setting.THEME)))
        self.theme.currentIndexChanged.connect(
            lambda: store.settings.set(Setting.THEME, self.theme.currentData())
        )
        colours = row(Line("Colours"), self.theme)
        colours.setStretch(0, 1)
        self.tray_icon = self._switch("Show an icon in the tray", Setting.TRAY_ICON)
        self.notifications = self._switch(
            "Announce each track while musrec is in the background", Setting.NOTIFICATIONS
        )
        desktop = column(self.tray_icon, self.notifications, spacing=4)
        cores = row(Line("Processor cores for analysis"), self.cores)
        self.online, self.hidden = OnlineSettings(store, online), Flow()
        self.devices = DeviceSettings(store, serving)
        tabs = set_properties(QTabWidget(), accessibleName="Settings")  # or it overflows at 200%
        tabs.tabBar().setDrawBase(False)
        sections: dict[str, list[Part]] = {
            "General": [self.roots, self.excluded, colours, desktop, cores, self.hidden],
            "Playback and online": [self.playback, self.online],
            "Other devices": [self.devices],
        }
        for title, parts in sections.items():
            tabs.addTab(boxed(column(*parts, STRETCH, spacing=10, margins=(0, 12, 0, 0))), title)
        self.lay_out(tabs, reject="Close")
        self.setMinimumWidth(520)
        listen(self, self._store.changed, self._show)
        listen(self, self._store.settings.changed, lambda _: self._show())
        self._show()

    def _switch(self, text: str, setting: Setting) -> QCheckBox:
        box = set_properties(QCheckBox(text), checked=self._store.settings.get(setting))
        box.toggled.connect(partial(self._store.settings.set, setting))
        return box

    def _show(self) -> None:
        self.ask(self._store, tag_edits.hidden_tags, self._show_hidden)
        self.roots.show_paths([root.path for root in self._store.snapshot.roots])
        self.excluded.show_paths(list(map(os.fsencode, self._store.settings.get(Setting.EXCLUDED))))

    def _show_hidden(self, names: list[str]) -> None:
        def show_again(name: str) -> None:
            self._edits.make("show tag", tag_edits.set_hidden(name, False))

        links: list[QWidget] = [
            LinkChip(f"\u00d7  {name}", partial(show_again, name), hint="Show it again")
            for name in names
        ]
        self.hidden.show_widgets(links and [caption("Hidden tags"), *links])

    def _ask_to_remove(self, at: int) -> None:
        root = self._store.snapshot.roots[at]
        confirm(
            self,
            "Forget this folder?",
            f"The files in {shown_path(root.path)} stay where they are, but their plays, loves, "
            "tags and places in playlists are forgotten, except where another folder holds "
            "the same music. If it has moved, add its new folder first.",
            "Forget",
            lambda: self._store.compute(forget_root, root, then=lambda _: self._store.refresh()),
        )

    def _include(self, at: int) -> None:
        self._set_excluded(Path(self._store.settings.get(Setting.EXCLUDED)[at]), excluded=False)

    def _set_excluded(self, folder: Path, *, excluded: bool) -> None:
        store, indexing = self._store, self._indexing
        change = partial(folders.set_excluded, folder=folder, excluded=excluded)
        store.write(change, lambda _: indexing.rescan())
        store.settings.reload()

    def _set_cores(self, cores: int) -> None:
        self._store.settings.set(Setting.CORES, cores)
        self._store.after_writes(self._indexing.rescan)
