"""Correcting tracks' metadata in the library and, when the user asks, in their files."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

from musrec_desktop.editing.correcting import setting
from musrec_desktop.editing.file_writing import Batch, Outcome
from musrec_desktop.library import corrections
from musrec_desktop.library.browse.artwork import chosen_cover
from musrec_desktop.library.corrections import Values
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.library.undo import Edit
from musrec_desktop.metadata import writing
from musrec_desktop.metadata.editable import EDITABLE, as_written
from musrec_desktop.metadata.record import Metadata


def correct(track_ids: Iterable[int], typed: Mapping[str, str]) -> Edit[None]:
    """An edit that sets fields, by keys of EDITABLE. Raises UserError at once for a bad value."""
    values = {EDITABLE[name].stored_as: EDITABLE[name].parse(text) for name, text in typed.items()}
    return setting(dict.fromkeys(track_ids, values))


def revert(track_ids: Sequence[int]) -> Edit[None]:
    """An edit that drops the tracks' corrections, so that they show what their files say."""

    def own_values(library: Library, track_id: int) -> Values:
        own = corrections.uncorrected(library, track_id)
        return {name: getattr(own, name) for name in corrections.corrections_of(library, track_id)}

    return lambda library: setting(
        {track_id: own_values(library, track_id) for track_id in track_ids}
    )(library)


def corrected_fields(library: Library, track_id: int) -> list[str]:
    """The keys of EDITABLE for the fields that the library shows otherwise than the file."""
    corrected = corrections.corrected_fields(library, [track_id])
    return [name for name, field in EDITABLE.items() if field.stored_as in corrected]


def write(
    library: Library, track_ids: Sequence[int], names: Collection[str] = ()
) -> Iterator[Outcome]:
    """Write these fields, or else each track's corrected ones, to the files, one at a time."""
    batch = Batch(library)
    for track_id in dict.fromkeys(track_ids):
        for track in tracks_by_id(library, [track_id]):
            if wanted := list(names) or corrected_fields(library, track_id):
                yield _write(library, batch, track, wanted)


def write_covers(library: Library, track_ids: Sequence[int]) -> Iterator[Outcome]:
    """Embed each track's chosen cover in its file, as the front, one file at a time."""
    batch = Batch(library)
    for track_id in dict.fromkeys(track_ids):
        for track in tracks_by_id(library, [track_id]):
            if image := chosen_cover(library, track):
                yield batch.write(track, [writing.PICTURES], partial(_with_front, track, image))


def _with_front(track: Track, image: bytes, _: writing.Values) -> writing.Values:
    return {writing.PICTURES: writing.pictures_with_front(track.path, image)}


def _write(library: Library, batch: Batch, track: Track, names: list[str]) -> Outcome:
    own = corrections.uncorrected(library, track.id)
    if not own or not (shown := corrections.shown_metadata(library, track.id)):
        return Outcome(track, "It is no longer in the library")
    # The year shown is from an original date here, and writing it would replace the edition's.
    holds_year = "year" in names and own.year != own.release_year
    names = [name for name in names if not (holds_year and name == "year")]
    outcome = batch.write(track, names, partial(_file_values, shown))
    if holds_year and not outcome.problem:
        return Outcome(track, "Its year was not written, as the file has an original date")
    return outcome


def _file_values(shown: Metadata, replaced: writing.Values) -> writing.Values:
    values = {name: as_written(EDITABLE[name].value_in(shown)) for name in replaced}
    for name in {"number", "disc"} & values.keys():
        _, slash, total = "".join(replaced[name][:1]).partition("/")  # as in "3/12"
        side = shown.side if name == "number" else ""
        values[name] = [side + text + slash + total for text in values[name]]
    if "year" in values and values["year"] == [text[:4] for text in replaced["year"]]:
        values["year"] = replaced["year"]  # with its month and day
    return values
