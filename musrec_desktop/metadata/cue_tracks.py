"""Cutting a file into the tracks that a CUE sheet lists."""

from collections.abc import Sequence

from musrec_desktop.metadata.cue_sheets import Sheet, SheetError, SheetTrack
from musrec_desktop.metadata.reading import count_in, year_in
from musrec_desktop.metadata.record import FileTrack, Metadata
from musrec_desktop.metadata.stored import Fields
from musrec_desktop.text import clock, fold

_HIDDEN_TRACK_SECONDS = 15  # a first pregap of this length holds music
_COMPOSER = "composer", "songwriter"


def cut_file(own: Metadata, sheet: Sheet, file: str) -> list[FileTrack]:
    """The tracks of the sheet's `file`, whose own metadata is `own`. Raises SheetError."""
    listed = [track for track in sheet.tracks if track.file == file]
    tracks = [track for track in listed if track.is_audio]
    fits = not own.duration or (tracks[-1].start or 0) < own.duration
    if _is_cut_already(own, tracks, fits):
        return [FileTrack(own)]
    if not fits:
        raise SheetError(
            f"Track {tracks[-1].number} starts at {clock(tracks[-1].start or 0)}, but the audio "
            f"ends at {clock(own.duration)}"
        )
    if len(tracks) == 1:
        is_named = own.guessed and tracks[0].fields.get("title")
        named = _with_names(own, sheet, tracks[0]) if is_named else own
        return [FileTrack(named._replace(pre_emphasis=_has_pre_emphasis(own, tracks[0])))]
    starts = [track.start or 0 for track in listed]
    if starts[0] >= _HIDDEN_TRACK_SECONDS:
        if listed[0] is sheet.tracks[0] and listed[0].number == 1:
            listed.insert(0, SheetTrack(0, fields={"title": "Hidden track"}))
            starts.insert(0, 0)
        else:
            starts[0] = 0
    ends = [start if start < (own.duration or start + 1) else None for start in starts[1:]]
    return [
        _span(own, sheet, track, start, end)
        for track, start, end in zip(listed, starts, [*ends, None], strict=True)
        if track.is_audio
    ]


def _is_cut_already(own: Metadata, tracks: Sequence[SheetTrack], fits: bool) -> bool:
    """Whether the file is one piece of a split image, into which the sheet was copied."""
    named = (track for track in tracks if fold(track.fields.get("title", "")) == fold(own.title))
    return any(not fits or own.number == track.number > 1 for track in named)


def _span(
    own: Metadata, sheet: Sheet, track: SheetTrack, start: float, end: float | None
) -> FileTrack:
    """One track of an image, without the fields that describe the image as one recording."""
    named = _with_names(own, sheet, track)
    metadata = named._replace(
        album=named.album or own.title,
        duration=max(0, (end or own.duration) - start),
        track_gain=_fields(track.fields).decimal("replaygain_track_gain"),
        album_gain=own.track_gain if named.album_gain is None else named.album_gain,
        recording_mbid="",
        bpm=None,
        side="",
        title_sort="",
        pre_emphasis=_has_pre_emphasis(own, track),
    )
    return FileTrack(metadata, start, end, str(track.number))


def _with_names(own: Metadata, sheet: Sheet, track: SheetTrack) -> Metadata:
    """The file's metadata overlaid with the sheet's. The file's genre and year win, if set."""
    album, song = _fields(sheet.fields), _fields(track.fields)
    album_gain, year = album.decimal("replaygain_album_gain"), year_in(album.text("date"))
    named = own.changed(
        artist_lines=song.text("performer") or album.text("performer") or own.artist_lines,
        album_artist=album.text("performer") or own.album_artist,
    )
    names_all = album.text("title") and (song.text("performer") or album.text("performer"))
    return named._replace(
        title=song.text("title") or f"Track {track.number:02}",
        album=album.text("title") or own.album,
        composer=song.text(*_COMPOSER) or album.text(*_COMPOSER) or own.composer,
        genre_lines=song.text("genre") or own.genre_lines or album.text("genre"),
        disc=count_in(album.text("discnumber")) or own.disc,
        number=track.number,
        is_track_zero=not track.number,
        year=year_in(song.text("date")) or own.year or year,
        release_year=own.release_year or year,
        album_gain=own.album_gain if album_gain is None else album_gain,
        guessed=not song.text("title") or (own.guessed and not names_all),
    )


def _has_pre_emphasis(own: Metadata, track: SheetTrack) -> bool:
    return own.pre_emphasis or "PRE" in track.fields.get("flags", "").upper().split()


def _fields(values: dict[str, str]) -> Fields:
    return Fields([{name: [text] for name, text in values.items()}])
