"""The searches behind the Tidy page, which run in workers."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from musrec_desktop.editing.covers import without_cover
from musrec_desktop.editing.duplicates.choosing import Duplicates, find_duplicates
from musrec_desktop.editing.tidying.albums import album_findings, album_proposal
from musrec_desktop.editing.tidying.names import artist_proposals, genre_proposals
from musrec_desktop.editing.tidying.proposals import Findings, Proposal, Topic
from musrec_desktop.library.browse.groups import albums
from musrec_desktop.library.database import Library
from musrec_desktop.library.hidden_duplicates import hidden_tracks
from musrec_desktop.library.revisions import latest_revision
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.runtime.garbage import collection_paused
from musrec_desktop.text import counted, shown_path


@collection_paused()
def find_in_names(library: Library) -> Findings:
    return {
        Topic.ARTISTS: artist_proposals(library),
        Topic.GENRE_SPELLINGS: genre_proposals(library),
    }


@collection_paused()
def find_in_albums(library: Library) -> Findings:
    catalogue = _catalogue(library)
    return album_findings(catalogue, albums(catalogue))


def find_in_covers(library: Library) -> Findings:
    catalogue = _catalogue(library)
    return {
        Topic.COVERS: [
            album_proposal(album, Topic.COVERS, counted(len(album.ids), "track"))
            for album in without_cover(library, catalogue, albums(catalogue))
        ]
    }


@collection_paused()
def find_in_recordings(library: Library) -> Findings:
    hidden = [
        Proposal(
            f"hidden\n{track.id}",
            track.headline,
            shown_path(track.address),
            "Show it again",
            [kept_id],
            shown_ids=[track.id],
        )
        for track, kept_id in hidden_tracks(library)
    ]
    duplicates = find_duplicates(library, _catalogue(library))
    return {Topic.DUPLICATES: list(map(_hiding, duplicates)), Topic.HIDDEN: hidden}


# Each inner list has a worker of its own, in which the searches share a catalogue.
SEARCHES: list[list[Callable[[Library], Findings]]] = [
    [find_in_names, find_in_albums, find_in_covers],
    [find_in_recordings],
]


def _catalogue(library: Library) -> Catalogue:
    return _catalogue_at(library.path, latest_revision(library))


@lru_cache(maxsize=1)
def _catalogue_at(path: Path, _revision: int) -> Catalogue:
    return current_catalogue(Library(path))[1]


def _hiding(found: Duplicates) -> Proposal:
    ids = [copy.track.id for copy in found.copies]
    going = [copy for copy in found.copies if copy.track.id in found.kept_ids]
    formats = " and ".join(dict.fromkeys(copy.format.codec for copy in going))
    if is_of_album := len(found.kept_ids) > len(going):
        remedy = f"Hide the album's {formats} copy ({len(found.kept_ids):,} tracks)"
    else:
        remedy = f"Hide {len(going)} {formats} {'copy' if len(going) == 1 else 'copies'}"
    on_albums = dict.fromkeys(copy.track.album or "no album" for copy in found.copies)
    return Proposal(
        f"duplicates\n{sorted(found.kept_ids if is_of_album else ids)}",  # ignored as a whole
        " · ".join(dict.fromkeys(copy.track.headline for copy in found.copies)),
        f"{len(ids)} copies: {', '.join(on_albums)}",
        remedy if going else "",
        ids,
        found.is_sure,
        kept_ids=found.kept_ids,
        copies=found.rows(),
    )
