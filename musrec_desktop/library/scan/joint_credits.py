"""Telling two artists joined by a slash, as ID3v2.3 joins them, from one like AC/DC."""

from musrec_desktop.library.corrections import store_metadata, uncorrected
from musrec_desktop.library.database import Library
from musrec_desktop.metadata.names import artist_key, credited_artists

# Each field that holds a credit, and the field that lists its artists.
_LISTED_IN = {"artist_lines": "artist_names", "album_artist": "album_artist_names"}


def split_joint_credits(library: Library) -> None:
    """List the artists of each credit like "A/B" that the rest of the library shows to be two."""
    unsplit = " OR ".join(f"{one} LIKE '%/%' AND {names} = ''" for one, names in _LISTED_IN.items())
    query = f"SELECT id, {', '.join(_LISTED_IN)} FROM tracks WHERE {unsplit}"
    if not (rows := library.rows(query).fetchall()):
        return
    credits = library.rows("SELECT DISTINCT artist_lines, artist_names FROM tracks")
    known = {artist_key(name) for credit in credits for name in credited_artists(*credit)}
    lists = {credit: _artists_in(credit, known) for row in rows for credit in row[1:]}
    with library.writing():
        for track_id, *own_credits in rows:
            if any(map(lists.get, own_credits)) and (own := uncorrected(library, track_id)):
                found = {
                    names: getattr(own, names) or lists.get(getattr(own, field), "")
                    for field, names in _LISTED_IN.items()
                }
                store_metadata(library, track_id, own._replace(**found))  # type: ignore[arg-type]


def _artists_in(credit: str, known: set[str]) -> str:
    """The credit's artists, one a line; empty if no slash in it stands between artists."""
    names = credited_artists(credit)
    split = tuple(artist for name in names for artist in _split(name, known))
    return "\n".join(split) if split != names else ""


def _split(name: str, known: set[str]) -> list[str]:
    """A name is split if each part is a known artist, or one of several words is."""
    parts = [part.strip() for part in name.split("/")]
    found = [part for part in parts if artist_key(part) in known]
    is_joint = found == parts or (any(" " in part for part in found) and min(map(len, parts)) > 2)
    return parts if is_joint else [name]
