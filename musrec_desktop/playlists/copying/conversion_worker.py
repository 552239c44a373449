"""Converting, cutting out or retagging one track. Slow imports are inside the functions."""

import shutil
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.playlists.copying.tagging import Tags, device_cover, library_tags, media_file

_R128_FROM_REPLAYGAIN_DB = -5.0


class Recipe(NamedTuple):
    """How a copy differs from its original. The default is a copy byte for byte."""

    encoding: str = ""  # empty if the audio stays as it is
    tags: Tags | None = None  # to change
    cover: str = ""  # a digest of the cover to add, so that a new one shows as a change


class Conversion(NamedTuple):
    library: Library
    track: Track
    recipe: Recipe
    target: Path


def is_span(track: Track) -> bool:
    """Whether the track is only a part of its file."""
    return bool(track.start) or track.end is not None


def encoding_for(track: Track, lossy: str) -> str:
    """The format to encode a track in, if any. `lossy` is what lossless files become, if given."""
    must_encode = is_span(track) or track.pre_emphasis
    if not lossy and not must_encode:
        return ""
    from musrec_desktop.audio.encode import is_lossless

    if is_lossless(track.path):
        return lossy or "flac"
    return (lossy or "mp3") if must_encode else ""


def convert(conversion: Conversion) -> None:
    """Make the copy at `target`, on the computer. It runs in a worker."""
    from mediafile import Image, ImageType

    from musrec_desktop.audio.encode import encode

    library, track, recipe, target = conversion
    if recipe.encoding:
        start, end = track.start, track.end
        encode(track.path, target, start=start, end=end, de_emphasise=track.pre_emphasis)
    else:
        shutil.copyfile(track.path, target)
    if (media := media_file(bytes(target))) is None:  # it is better played untagged than not at all
        return
    if recipe.encoding:
        media.update(_carried_tags(track, target.suffix))
    media.update(recipe.tags or {})
    if recipe.cover and (cover := device_cover(library, track)):
        media.images = [Image(cover, type=ImageType.front)]
    media.save()


def _carried_tags(track: Track, suffix: str) -> Tags:
    """The tags for an encoded copy: the original's if it is whole, the library's, and gains."""
    tags: Tags = {}
    if not is_span(track) and (original := media_file(track.path)):
        names = (name for name in original.fields() if not _is_left_behind(name))
        tags = {name: value for name in names if (value := getattr(original, name))}
    tags |= {name: value for name, value in library_tags(track).items() if value}
    for scope, gain in (("track", track.track_gain), ("album", track.album_gain)):
        if gain is not None and suffix == ".opus":
            tags[f"r128_{scope}_gain"] = gain + _R128_FROM_REPLAYGAIN_DB
        elif gain is not None:
            tags[f"rg_{scope}_gain"] = gain
    return tags


def _is_left_behind(name: str) -> bool:
    return name in ("art", "images", "encoder") or name.startswith(("r128_", "rg_"))
