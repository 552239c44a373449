"""The tags that the artist guide may use, from resources/guide/vocabulary.toml."""

import tomllib
from functools import cache
from typing import Any

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.tags.normalising import tag_name


@cache
def sections() -> dict[str, str]:
    """For each tag's key, its section of the file, such as "genres", "moods" or "languages"."""
    return {tag_name(name).key: section for section in _file() for name in tags_in(section)}


def tags_in(section: str) -> list[str]:
    """The names of a section's tags. "genres" has the broad genres and their styles."""
    return [*_file()[section], *(broad_genres() if section == "genres" else ())]


@cache
def broad_genres() -> dict[str, list[str]]:
    """For each style's name, the names of the broad genres that it stands under."""
    genres: dict[str, list[str]] = {}
    for genre, styles in _file()["genres"].items():
        for style in styles:
            genres.setdefault(style, []).append(genre)
    return genres


def is_broad_genre(key: str) -> bool:
    """Whether the tag is a genre such as rock or reggae, and no style of one."""
    return key in _broad_keys()


@cache
def _broad_keys() -> set[str]:
    return {tag_name(genre).key for genre in _file()["genres"]}


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "guide" / "vocabulary.toml").read_text("utf-8"))
