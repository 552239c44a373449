"""The playing song, large: its cover, lyrics and tags, and what comes next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy

from musrec_desktop.arrays import id_array
from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.errors import describe
from musrec_desktop.library.browse.lyrics import Lyrics, lyrics_of
from musrec_desktop.library.fields import Track
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.components.cover import Backdrop, Cover
from musrec_desktop.ui.components.tags_by_kind import TagsByKind
from musrec_desktop.ui.components.tile_list import TileList
from musrec_desktop.ui.listings.track_details import (
    album_and_year,
    measures,
    measures_in_words,
    track_tags,
)
from musrec_desktop.ui.routes import Route, album_route, artist_route
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets.artwork import Artwork
from musrec_desktop.ui.widgets.labels import Line, Notice, Text, TextLink
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row
from musrec_desktop.ui.widgets.lyrics_view import LyricsView
from musrec_desktop.ui.widgets.properties import set_properties

_MARGIN_PX = 28
_GAP_PX = 36
_MAX_COVER_PX = 620
_NAMES_PX = 104  # of the lines under the title
_TAGS_FROM_PX = 440  # of height, from which the tags and Up next both fit
_THREE_COLUMNS_FROM_PX = 980  # of width, from which lyrics and Up next both fit
_TITLE_LINES = 3
_UPCOMING_TRACKS = 30


class NowPlayingPage(Backdrop):
    def __init__(
        self, store: Store, covers: Covers, player: Player, navigator: Navigator, tags: TagActions
    ) -> None:
        super().__init__(covers)
        set_properties(self, objectName="nowPlaying")
        self._store, self._player, self._navigator = store, player, navigator
        self._track: Track | None = None
        self._reading = SerialExecutor(store.main)
        self._cover, self.title = Cover(covers, 200), Text(scale=1.8, bold=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._artist = TextLink("Artist", partial(self._go, artist_route), scale=1.2)
        self._album = TextLink("Album", partial(self._go, album_route), muted=True)
        self._measures = Text(scale=0.9, muted=True)
        self._song = boxed(
            column(
                STRETCH,
                self._cover,
                12,
                self.title,
                self._artist,
                self._album,
                self._measures,
                STRETCH,
                spacing=3,
            )
        )
        self.lyrics, self.tags = LyricsView(), TagsByKind(tags)
        self.upcoming, self._upcoming_title = (
            TileList(store, covers, "Up next"),
            Line("Up next", bold=True),
        )
        self._upcoming_title.setContentsMargins(6, 0, 0, 0)
        self.tags.setContentsMargins(6, 0, 0, 12)
        side = column(self.tags, self._upcoming_title, self.upcoming, spacing=6)
        side.setStretchFactor(self.upcoming, 1)
        self._side = boxed(side)
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._idle = Notice()
        self._idle.say("Nothing is playing\nThe song, its lyrics and what comes next appear here.")
        self._row = row(
            self._song,
            self.lyrics,
            self._side,
            self._idle,
            spacing=_GAP_PX,
            margins=(_MARGIN_PX,) * 4,
        )
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        for widget, stretch in (self.lyrics, 4), (self._side, 3), (self._idle, 1):
            self._row.setStretchFactor(widget, stretch)
        self.setLayout(self._row)
        self.lyrics.sought.connect(player.seek)
        self.upcoming.chosen.connect(lambda at: player.jump_to(player.queue.position + 1 + at))
        for signal in (player.track_changed, player.queue_changed, store.changed):
            signal.connect(self._refresh)
        player.audio.position_changed.connect(lambda _: self._follow())
        player.sought.connect(self._follow)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)  # the cover shrinks to fit

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        old, track, queue = self._track, self._player.track, self._player.queue
        self._track = track
        self.tint_from(Artwork((track.id,)) if track else None)
        if track:
            self._cover.show_track(track)
            self.title.setText(track.title)
            self._artist.show_text(track.artist)
            self._album.show_text(album_and_year(track))
            self._measures.show_text(measures_in_words(track))
            self._measures.setToolTip(measures(track))
            self.upcoming.show_ids(id_array(queue.ids[queue.position + 1 :][:_UPCOMING_TRACKS]))
            self._upcoming_title.setText(
                "Up next" if len(self.upcoming.tracks.ids) else "Nothing else is queued"
            )
            self._store.ask(
                partial(track_tags, track=track),
                partial(self.tags.show_tags, track.id),
                purpose=self,
            )
        if track and (not old or old.id != track.id):
            self._show_lyrics(track.id, Lyrics())
            self._reading.run(
                partial(lyrics_of, track),
                partial(self._show_lyrics, track.id),
                purpose=self,
                on_error=partial(self._on_unreadable, track),
            )
        self._arrange()

    def _show_lyrics(self, track_id: int, lyrics: Lyrics) -> None:
        if self._track and self._track.id == track_id:
            self.lyrics.show_lines(*lyrics)
            self._arrange()
            self._follow()

    def _on_unreadable(self, track: Track, error: Exception) -> None:
        if track.available:  # the player itself reports a missing file
            self._store.message.emit(f"The lyrics could not be read. {describe(error)}")

    def _follow(self) -> None:
        if self.lyrics.isVisible():
            self.lyrics.follow(self._player.audio.milliseconds)

    def _arrange(self) -> None:
        has_song = self._track is not None
        has_lyrics = has_song and self.lyrics.count() > 0
        has_both = has_lyrics and self.width() >= _THREE_COLUMNS_FROM_PX
        self._idle.setVisible(not has_song)
        self._song.setVisible(has_song)
        self.lyrics.setVisible(has_lyrics)
        self._side.setVisible(has_song and (has_both or not has_lyrics))
        self.tags.setVisible(self.height() >= _TAGS_FROM_PX)
        width = min(_MAX_COVER_PX, round((0.3 if has_both else 0.42) * self.width()))
        self.title.setMaximumHeight(_TITLE_LINES * self.title.fontMetrics().lineSpacing())
        title_height = min(self.title.heightForWidth(width), self.title.maximumHeight())
        side = min(width, self.height() - 2 * _MARGIN_PX - title_height - _NAMES_PX)
        self._cover.setFixedSize(max(48, side), max(48, side))
        self._song.setFixedWidth(width)

    def _go(self, route_of: Callable[[Track], Route]) -> None:
        if self._track:
            self._navigator.go(route_of(self._track))
