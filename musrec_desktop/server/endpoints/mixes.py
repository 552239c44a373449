"""Similar songs and artists, top songs, sonic paths and described mixes.

Until there is a model, the lists are empty.
"""

from datetime import date

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.mixes.describe.mixing import described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.recommender import MOST_TRACKS, Recommendation, RecommendOptions
from musrec_desktop.mixes.similar import nearest_groups
from musrec_desktop.mixes.stations import plan_journey
from musrec_desktop.mixes.top_songs import top_songs
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.server import entries
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.protocol import Reply

_MAX_SIMILAR_ARTISTS = 100


def _count(call: Call, default: int) -> int:
    return call.parameters.integer("count", default, MOST_TRACKS)


def _rows(call: Call, found: list[Recommendation]) -> Ints:
    return call.catalogue.rows_of(entry.track.id for entry in found)


def _similar_rows(call: Call, seed_rows: Ints, count: int) -> Ints:
    if not (count and (recommender := call.snapshot.recommender())):
        return id_array()
    seeds = call.catalogue.ids[seed_rows].tolist()
    return _rows(call, recommender.similar(seeds, RecommendOptions(length=count)))


def similar_songs(call: Call) -> Reply:
    """Apps give both endpoints the id of a song, an album or an artist."""
    rows = _similar_rows(call, call.rows_of(call.parameters.text("id")), _count(call, 50))
    return {"song": entries.songs(call, rows)}


def get_sonic_similar_tracks(call: Call) -> Reply:
    seed = call.catalogue.rows_of([call.track(call.parameters.text("id")).id])
    return _sonic_matches(call, seed, _similar_rows(call, seed, _count(call, 10)))


def find_sonic_path(call: Call) -> Reply:
    start, end = (call.track(call.parameters.text(f"{one}SongId")).id for one in ("start", "end"))
    recommender, options = call.snapshot.recommender(), RecommendOptions(length=_count(call, 25))
    rows = _rows(call, plan_journey(recommender, start, end, options) if recommender else [])
    return _sonic_matches(call, rows[:1], rows)


def _sonic_matches(call: Call, seed: Ints, rows: Ints) -> Reply:
    """The songs, each with its cosine to the seed."""
    if not (len(rows) and (model := call.snapshot.model)):
        return {"sonicMatch": []}
    points = unit(model.points[model.rows_of(call.catalogue.ids[np.append(seed, rows)])])
    cosines = (points[1:] @ points[0]).clip(0, 1).tolist()
    matches = zip(entries.songs(call, rows), cosines, strict=True)
    return {"sonicMatch": [{"entry": song, "similarity": round(one, 4)} for song, one in matches]}


def get_top_songs(call: Call) -> Reply:
    if "id" in call.parameters:
        artists = [call.artist(call.parameters.text("id"))]
    else:
        artists = call.index.artists_named(call.parameters.text("artist"))
    rows, recommender = id_array(), call.snapshot.recommender()
    if artists and recommender:
        own = call.catalogue.ids[max(map(call.artist_rows, artists), key=len)].tolist()
        rows = call.catalogue.rows_of(top_songs(recommender, own, _count(call, 50)))
    return {"topSongs": {"song": entries.songs(call, rows)}}


def artist_info(call: Call) -> Reply:
    """The similar artists of an artist, or of an album's or a song's."""
    index, any_id = call.index, call.parameters.text("id")
    if any_id.startswith("ar-"):
        own = call.artist(any_id)
    else:
        own = index.artist_of_row.item(call.rows_of(any_id)[0])
    count, found = call.parameters.integer("count", 20, _MAX_SIMILAR_ARTISTS), []
    if count and (model := call.snapshot.model):
        artists = index.artists
        found = nearest_groups(model, artists.member_ids, artists.member_groups, own, count)
    return {"similarArtist": entries.artists(call, found)}


def searched_mix(call: Call, query: str) -> Ints | None:
    """The rows of the mix that a search such as "mix calm jazz" describes, if it describes one.

    It is the same all day, so that its pages fit together.
    """
    first, _, words = query.strip('"').partition(" ")
    if first.lower() != "mix" or not (recommender := call.snapshot.recommender()):
        return None
    description = parse_description(recommender, words)
    if not description.criteria:
        return None
    options = RecommendOptions(length=0, seed=date.today().toordinal())
    return call.catalogue.rows_of(described_mix(recommender, description, options).ids)


ENDPOINTS: dict[str, Endpoint] = {
    "getSimilarSongs": lambda call: {"similarSongs": similar_songs(call)},
    "getSimilarSongs2": lambda call: {"similarSongs2": similar_songs(call)},
    "getSonicSimilarTracks": get_sonic_similar_tracks,
    "findSonicPath": find_sonic_path,
    "getTopSongs": get_top_songs,
    "getArtistInfo": lambda call: {"artistInfo": artist_info(call)},
    "getArtistInfo2": lambda call: {"artistInfo2": artist_info(call)},
}
