"""Artists whom the services find similar to one in the library."""

from collections import Counter
from typing import NamedTuple

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse.artists import artist_keys
from musrec_desktop.metadata.names import artist_key, is_somebody
from musrec_desktop.online.services import titles
from musrec_desktop.online.similar_lists import similar_artists


class SimilarElsewhere(NamedTuple):
    names: list[str]  # the most similar first
    source: str  # the services' titles


def similar_elsewhere(snapshot: Snapshot, artist: str, count: int = 5) -> SimilarElsewhere:
    """The artists most like this one who are not in the library."""
    lists = similar_artists(snapshot.library, artist)
    totals: Counter[str] = Counter()
    names: dict[str, str] = {}
    for entries in lists.values():
        for name, weight in entries.items():
            if is_somebody(name) and artist_key(name) not in artist_keys(snapshot.catalogue):
                totals[names.setdefault(artist_key(name), name)] += weight
    return SimilarElsewhere([name for name, _ in totals.most_common(count)], titles(lists))
