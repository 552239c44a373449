"""JSON from ListenBrainz and Last.fm: exports, and pages of their APIs as tools save them."""

import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from musrec_desktop.errors import UserError
from musrec_desktop.history.importing.formats.entries import (
    MAX_MEGABYTES,
    History,
    Song,
    Totals,
    as_count,
    as_name,
    as_seconds,
    as_time,
)
from musrec_desktop.history.importing.formats.times import unix_time

_MAX_UNPACKED_MEGABYTES = 2000
_IN_ARCHIVE = re.compile(r"(.*/)?(listens/.*/\d+|feedback)\.jsonl")
_SPACE = re.compile(r"\s*")


def read_scrobble_json(path: Path) -> History:
    reader = _Reader()
    reader.read(path.read_bytes())
    return reader.finish()


def read_listenbrainz_archive(path: Path) -> History:
    reader = _Reader()
    try:
        with zipfile.ZipFile(path) as archive:
            members = [one for one in archive.infolist() if _IN_ARCHIVE.fullmatch(one.filename)]
            if not members:
                raise UserError("it is a ZIP file, but not an export of ListenBrainz")
            sizes = [member.file_size / 1e6 for member in members]
            if sum(sizes) > _MAX_UNPACKED_MEGABYTES or max(sizes) > MAX_MEGABYTES:
                raise UserError(
                    f"unpacked, it is over the limit of {_MAX_UNPACKED_MEGABYTES:,} MB, "
                    f"or of {MAX_MEGABYTES} MB for one file"
                )
            for member in members:
                with archive.open(member) as file:
                    # Without a size, all is unpacked before the stated size is checked.
                    reader.read(file.read(member.file_size + 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"it cannot be unpacked ({error})") from error
    return reader.finish()


class _Reader:
    """Takes each record as it is parsed, whatever surrounds it, and keeps nothing else."""

    def __init__(self) -> None:
        self._history = History("Last.fm")
        self._songs_by_id: dict[str, Song] = {}
        self._loves: list[tuple[str, Song, int]] = []
        self._decoder = json.JSONDecoder(object_hook=self._take, strict=False)

    def read(self, data: bytes) -> None:
        """Take the records of one JSON document, or of one on each line."""
        text, position = data.decode(json.detect_encoding(data), "replace"), 0
        try:
            while (space := _SPACE.match(text, position)) and space.end() < len(text):
                _, position = self._decoder.raw_decode(text, space.end())
        except (json.JSONDecodeError, RecursionError) as error:
            raise UserError(f"its JSON is damaged or cut short ({error})") from error
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            number = self._history.rows + len(self._loves) + 1
            raise UserError(f"record {number:,} lacks a field or has a bad one: {error}") from error

    def finish(self) -> History:
        """The history. An exported love has only ids, so it takes its names from a listen."""
        for msid, song, loved_at in self._loves:
            named = self._songs_by_id.get(msid) or self._songs_by_id.get(song.recording_mbid)
            self._history.add_totals(named or song, Totals(loved=True, loved_at=loved_at))
        return self._history

    def _take(self, record: dict[str, Any]) -> dict[str, Any] | None:
        if "score" in record and ("recording_mbid" in record or "recording_msid" in record):
            self._take_feedback(record)
        elif "track_metadata" in record:
            self._take_listen(record)
        elif "artist" in record and ("name" in record or isinstance(record.get("track"), str)):
            self._take_lastfm(record)
        else:
            return record
        return None

    def _take_listen(self, record: dict[str, Any]) -> None:
        self._history.program = "ListenBrainz"
        song = _listenbrainz_song(self._history, record)
        names = record["track_metadata"]
        # Where the id stands differs between the API and exports of different years.
        for holder in (record, names, names.get("additional_info") or {}):
            if key := holder.get("recording_msid"):
                self._songs_by_id[key] = song
        if song.recording_mbid:
            self._songs_by_id[song.recording_mbid] = song
        if not record.get("playing_now"):
            self._history.add_scrobble(song, self._history.parsed(unix_time, record["listened_at"]))

    def _take_feedback(self, record: dict[str, Any]) -> None:
        self._history.program = "ListenBrainz"
        if record["score"] == 1:
            song = (
                _listenbrainz_song(self._history, record)
                if record.get("track_metadata")
                else Song()
            )
            song = song._replace(recording_mbid=as_name(record.get("recording_mbid")))
            msid = as_name(record.get("recording_msid"))
            self._loves.append((msid, song, self._history.parsed(as_time, record.get("created"))))

    def _take_lastfm(self, record: dict[str, Any]) -> None:
        song = Song(
            artist=_lastfm_name(record["artist"]),
            title=as_name(record.get("name") or record.get("track")),
            album=_lastfm_name(record.get("album")),
        )
        date = record.get("date")
        moment = self._history.parsed(
            unix_time, date["uts"] if isinstance(date, dict) else date or 0
        )
        # Of the lists with dates, only that of loved tracks names no album.
        is_love = "album" not in record and "name" in record and isinstance(date, dict)
        if "playcount" in record:
            plays = self._history.parsed(as_count, record["playcount"])
            self._history.add_totals(song, Totals(plays=plays))
        elif is_love and "#text" not in record["artist"]:
            self._history.add_totals(song, Totals(loved=True, loved_at=moment))
        elif date is not None:  # the track that is playing now has none
            self._history.add_scrobble(song, moment)
        if record.get("loved") in ("1", 1):
            self._history.add_totals(song, Totals(loved=True))


def _listenbrainz_song(history: History, record: dict[str, Any]) -> Song:
    names = record["track_metadata"]
    details, mapping = names.get("additional_info") or {}, names.get("mbid_mapping") or {}
    return Song(
        artist=as_name(names["artist_name"]),
        title=as_name(names["track_name"]),
        album=as_name(names.get("release_name")),
        duration=history.parsed(as_seconds, details.get("duration_ms"), 1000)
        or history.parsed(as_seconds, details.get("duration")),
        recording_mbid=as_name(details.get("recording_mbid") or mapping.get("recording_mbid")),
    )


def _lastfm_name(value: Any) -> str:
    return as_name(value.get("#text") or value.get("name") if isinstance(value, dict) else value)
