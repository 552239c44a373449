"""The panel for one track, playing or selected: its cover, its tags and more like it."""

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QScrollArea

from musrec_desktop.arrays import id_array
from musrec_desktop.core.player import Player
from musrec_desktop.core.radio import Radio
from musrec_desktop.core.store import Store
from musrec_desktop.library.fields import Track
from musrec_desktop.mixes.stations import Station
from musrec_desktop.tags.guide_matching import Namesake
from musrec_desktop.tags.sources import LASTFM
from musrec_desktop.text import fold
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.components.cover import Cover
from musrec_desktop.ui.components.tags_by_kind import TagsByKind
from musrec_desktop.ui.components.tile_list import TileList
from musrec_desktop.ui.listings.track_details import (
    TrackDetails,
    album_and_year,
    measures,
    measures_in_words,
    track_details,
)
from musrec_desktop.ui.routes import Page, Route, album_route, artist_route
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.controls import action, icon_button, popup_menu
from musrec_desktop.ui.widgets.labels import Line, Notice, Text, TextLink, link, menu_text, set_link
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties


class TrackPanel(QScrollArea):
    def __init__(
        self,
        store: Store,
        covers: Covers,
        player: Player,
        radio: Radio,
        navigator: Navigator,
        tags: TagActions,
        idle: str,
    ) -> None:
        """`idle` is the message shown while the panel has no track."""
        super().__init__(widgetResizable=True)
        set_properties(self, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._store, self._player, self._radio = store, player, radio
        self._navigator, self._tags = navigator, tags
        self._details, self._track_id = TrackDetails(), 0
        self.cover = Cover(covers, 92)
        self.title = Line(scale=1.15, bold=True)
        self._artist = TextLink("Artist", partial(self._go, artist_route))
        self._album = TextLink("Album", partial(self._go, album_route), muted=True)
        self.chips, self._no_tags, self.no_tracks = (
            TagsByKind(tags),
            Text(muted=True),
            Text(muted=True),
        )
        self.measures = Text(scale=0.88, muted=True)
        self.similar = TileList(
            store, covers, "More like this", lambda at: self._details.similar[at].why
        )
        self.similar.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.similar.setCursor(Qt.CursorShape.PointingHandCursor)
        self.similar.clicked.connect(self._on_click)
        self.similar.doubleClicked.disconnect()
        self.similar.chosen.connect(self._play)
        see_all = action(self, "See more like this, and steer", self._see_all, "arrow-right")
        add_tag = action(
            self, "Tag this song", lambda: tags.ask_to_add([self._details.track_id]), "plus"
        )
        start_radio = action(self, "Start radio from this song", self._start_radio, "broadcast")
        self.guide_link = TextLink("Artist guide", self._on_guide_link, scale=0.85, muted=True)
        self.guide_link.hide()
        self.credit = link("", "")
        self.credit.setFont(theme.font(0.85))
        self.credit.hide()
        names = column(STRETCH, self.title, self._artist, self._album, STRETCH, spacing=2)
        heading = Line("More like this", bold=True)
        described = column(
            row(self.cover, names, spacing=12), self.measures,
            row(Line("Tags", bold=True), icon_button(add_tag)),
            self.chips, self.guide_link, self.credit, self._no_tags, 4,
            row(heading, icon_button(start_radio), icon_button(see_all), spacing=0),
            self.no_tracks,
            spacing=6, margins=(6, 0, 6, 0),
        )  # fmt: skip
        self._song = boxed(column(described, self.similar, STRETCH, spacing=2))
        self._idle = Notice()
        self._idle.say(idle)
        self.setWidget(boxed(column(self._song, self._idle, margins=(10, 14, 10, 8)), "inside"))
        store.changed.connect(self._refresh)
        self._refresh()

    def show_track(self, track: Track | None) -> None:
        if (track_id := track.id if track else 0) != self._track_id:
            self._track_id = track_id
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _track(self) -> Track | None:
        return self._store.snapshot.catalogue.get(self._track_id)

    def _refresh(self) -> None:
        track = self._track
        self._song.setVisible(track is not None)
        self._idle.setVisible(track is None)
        if track and self.isVisible():
            self.cover.show_track(track)
            self.title.setText(track.title)
            self._artist.show_text(track.artist)
            self._album.show_text(album_and_year(track))
            self.measures.show_text(measures_in_words(track))
            self.measures.setToolTip(measures(track))
            self._store.ask(partial(track_details, track=track), self._show, purpose=self)

    def _show(self, found: TrackDetails) -> None:
        old, same_song = self._details, found.track_id == self._details.track_id
        if same_song and old.similar and self.similar.underMouse():
            found = found._replace(similar=old.similar)  # never swap what is about to be clicked
        self._details = found
        self.chips.show_tags(found.track_id, found.tags)
        set_link(self.credit, "Tags from Last.fm", _lastfm_page(self._track))
        self.credit.setVisible(any(tag.source == LASTFM for tag in found.tags))
        offer = (
            "Use the artist guide for {}" if found.namesake else "From the artist guide. Not {}?"
        )
        self.guide_link.show_text(found.guide_entry and offer.format(found.guide_entry))
        if not same_song:
            self.similar.clearSelection()
        self._no_tags.show_text("" if found.tags else found.no_tags)
        self.no_tracks.show_text("" if found.similar else found.no_similar.replace("\n", ". "))
        self.similar.show_ids(id_array(entry.track.id for entry in found.similar))
        if [entry.why for entry in found.similar] != [entry.why for entry in old.similar]:
            self.similar.viewport().update()
        self.similar.setFixedHeight(
            len(found.similar) * self.similar.verticalHeader().defaultSectionSize()
        )

    def _on_guide_link(self) -> None:
        found, track = self._details, self._track
        if found.namesake:
            self._tags.mark_namesake(found.namesake, found.track_id, False)
        elif track:
            menu = popup_menu(self.window())
            choices = {"": "Mine is a different artist from {}"}
            if track.album:
                choices[fold(track.album)] = "Only this album is not by {}"
            for album, text in choices.items():
                mark = partial(
                    self._tags.mark_namesake, Namesake(found.guide_entry, album), track.id, True
                )
                menu.addAction(menu_text(text.format(found.guide_entry)), mark)
            menu.popup(self.guide_link.mapToGlobal(self.guide_link.rect().bottomLeft()))

    def _on_click(self, index: QModelIndex) -> None:
        if not QApplication.keyboardModifiers():
            self._play(index.row())

    def _play(self, at: int) -> None:
        track_id = self._details.similar[at].track.id
        self._player.recommended.add(track_id)
        self._player.play_now([track_id])

    def _start_radio(self) -> None:
        if track := self._track:
            self._radio.start(Station(track.title, (track.id,)))

    def _go(self, route_of: Callable[[Track], Route]) -> None:
        if track := self._track:
            self._navigator.go(route_of(track))

    def _see_all(self) -> None:
        if track := self._track:
            self._navigator.go(Route(Page.SIMILAR, track.title, (track.id,)))


def _lastfm_page(track: Track | None) -> str:
    artist = track.first_artist if track else ""
    return f"https://www.last.fm/music/{quote(artist, safe='')}"
