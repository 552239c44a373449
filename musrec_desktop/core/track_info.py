"""What there is to know of one track or several: their fields, file, measures and history."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.errors import UserError, describe
from musrec_desktop.library import corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.scan.inventory import file_of
from musrec_desktop.metadata.editable import EDITABLE, as_typed
from musrec_desktop.metadata.ffmpeg import read_format
from musrec_desktop.text import clock, counted, day, shown_path, span

Facts = dict[str, str]  # by label; empty where unknown

_LAYOUTS = {1: "mono", 2: "stereo"}
_OPINIONS = {Opinion.LOVED: "Loved", Opinion.BANNED: "Banned"}


class TrackInfo(NamedTuple):
    heading: str
    values: dict[str, str | None]  # by key of EDITABLE, as typed; None where the tracks differ
    corrected: dict[str, str | None]  # likewise, what the file says of each corrected field
    sections: dict[str, Facts]
    can_write: bool
    can_revert: bool  # there are corrections, and not only spellings of artists


def track_info(snapshot: Snapshot, track_ids: Sequence[int]) -> TrackInfo:
    """What these tracks have in common. For a single track, it also reads the file."""
    library, tracks = snapshot.library, snapshot.catalogue.select(track_ids)
    if not tracks:
        raise UserError("That track is no longer in the library")
    first, is_one = tracks[0], len(tracks) == 1
    own = corrections.uncorrected(library, first.id) if is_one else None
    corrected = corrections.corrected_fields(library, track_ids)
    values = {}
    for name, field in EDITABLE.items():
        distinct = {getattr(track, field.stored_as) for track in tracks}
        values[name] = as_typed(*distinct) if len(distinct) == 1 else None
    return TrackInfo(
        first.headline if is_one else counted(len(tracks), "track"),
        values,
        {
            name: own and as_typed(field.value_in(own))
            for name, field in EDITABLE.items()
            if field.stored_as in corrected
        },
        {"File": _file(library, first), "Sound": _measures(first), "History": _history(tracks)}
        if is_one
        else {"Files": _files(tracks), "History": _history(tracks)},
        any(track.available and not track.cue_track for track in tracks),
        corrections.has_corrections(library, track_ids),
    )


def _file(library: Library, track: Track) -> Facts:
    file, facts = file_of(library, track.id), {"Path": shown_path(track.path)}
    if file and track.cue_track:
        sheet = shown_path(file.sheet) if file.sheet else "the embedded sheet or chapters"
        times = f"{clock(track.start)} to {clock(track.start + track.duration)}"
        facts["CUE sheet"] = f"Track {track.cue_track} of {sheet}, from {times}"
    facts["Length"] = clock(track.duration) if track.duration else ""
    if not file or track.status == "offline":
        return facts | {"Problem": "Its drive or folder is not there"}
    try:
        codec, rate, bits, channels, bitrate, size, _ = read_format(track.path, file.duration)
    except (UserError, OSError) as error:
        return facts | {"Problem": track.problem or describe(error)}
    layout = _LAYOUTS.get(channels, f"{channels} channels")
    parts = [codec, f"{rate / 1000:g} kHz", f"{bits}-bit" if bits else "", layout]
    return facts | {
        "Format": ", ".join(filter(None, parts)),
        "Bitrate": f"{bitrate / 1000:,.0f} kbit/s" if bitrate else "",
        "Size": f"{size / 1e6:,.1f} MB",
        "Problem": track.problem,
    }


def _files(tracks: Sequence[Track]) -> Facts:
    paths = {track.path for track in tracks}
    return {
        "Folder": shown_path(os.path.commonpath([os.path.dirname(path) for path in paths])),
        "Files": f"{len(paths):,}",
        "Length": span(sum(track.duration for track in tracks)),
    }


def _measures(track: Track) -> Facts:
    if track.status == "pending":
        return {"Analysis": "Not done yet"}
    measures = {
        "Energy": (track.energy, "{:.0f} of 100"),
        "Valence": (track.valence, "{:.0f} of 100"),
        "Vocals": (track.vocals, "{:.0f} of 100"),
        "Loudness": (track.loudness, "{:.1f} LUFS"),
        "Gain": (track.gain, "{:+.1f} dB"),
    }
    return {
        label: form.format(value) for label, (value, form) in measures.items() if value is not None
    }


def _history(tracks: Sequence[Track]) -> Facts:
    last_played = max(track.last_played for track in tracks)
    facts = {
        "Plays": f"{sum(track.plays for track in tracks):,}",
        "Skips": f"{sum(track.skips for track in tracks):,}",
        "Last played": day(last_played) if last_played else "",
        "Added": day(min(track.added for track in tracks)),
    }
    if len(tracks) == 1:
        stars = f"{tracks[0].rating:g} of 5 stars" if tracks[0].rating else ""
        opinion = _OPINIONS.get(Opinion(tracks[0].opinion), "")
        facts["Rating"] = ", ".join(filter(None, [opinion, stars]))
    return facts
