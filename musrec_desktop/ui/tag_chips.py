"""Chips for a track's tags."""

from functools import partial

from musrec_desktop.library.known_tags import Tag
from musrec_desktop.service.advisor import INFERRED
from musrec_desktop.service.places import Place
from musrec_desktop.ui.chips import Chip
from musrec_desktop.ui.context import Context


def tag_chip(context: Context, tag: Tag) -> Chip:
    strength = tag.weight if tag.source == INFERRED else None
    return Chip(
        tag.name,
        partial(context.navigator.go, Place("tag", tag.name)),
        strength=strength,
        hint=tag.source,
    )
