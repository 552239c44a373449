"""Mixes for the owner's tastes, from what they play, love, skip and rate."""

import re
import time
from itertools import chain
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints, id_array
from musrec_desktop.history.listening import liked_since
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.mixes import taste
from musrec_desktop.mixes.recommender import Recommendation, Recommender, RecommendOptions
from musrec_desktop.mixes.similar import Pick, likeness_to, picks
from musrec_desktop.online.scrobbling import lastfm_history
from musrec_desktop.recommend.traits import name_code
from musrec_desktop.text import counted, day

EVERYTHING = "All your tastes"
FORGOTTEN = "Forgotten favourites"
_FAVOURITE_PLAYS = 3
_LIKED_STARS = 3
_FORGOTTEN_SECONDS = 45 * 86_400
_INITIALS = re.compile(r"\b(?:[a-z]&[a-z]|ebm|edm|idm|mpb|nrg|uk)\b")
_TRACKS_NAMED_BY = 100
_MOST_TASTE_MIXES = 3
_AWAY_WEIGHT = 0.8  # against a cosine of 1 with the listener


class TasteMix(NamedTuple):
    name: str
    picks: list[Pick]

    def explained(self, recommender: Recommender) -> list[Recommendation]:
        """The mix's tracks, each with the liked track that it is most like as its reason."""
        pairs = [recommender.model.ids[[pick.row, pick.seed]].tolist() for pick in self.picks]
        tracks = {track.id: track for track in tracks_by_id(recommender.library, chain(*pairs))}
        why = _why_forgotten if self.name == FORGOTTEN else _because
        return [
            Recommendation(tracks[own], pick.score, why(tracks[cause]))
            for pick, (own, cause) in zip(self.picks, pairs, strict=True)
            if own in tracks and cause in tracks
        ]


def for_you(
    recommender: Recommender, options: RecommendOptions, *, only: str | None = None
) -> list[TasteMix]:
    """The mixes for the owner's tastes, or `only` one. There are none without any history."""
    model, r = recommender.model, liking(recommender)
    kinds, mixes = taste.tastes(model, r), []
    if kinds and only != FORGOTTEN:
        liked, disliked = taste.strongest(model, r), taste.strongest(model, -r)
        rated = [np.append(rows, disliked) for rows in (np.concatenate(kinds), *kinds)]
        away = _AWAY_WEIGHT * likeness_to(model, model.rows_of(options.away_from))
        scores = np.where(r >= 0, taste.rankings(model, rated, r) - away, np.float32(-np.inf))
        blends = taste.blended(scores[0], scores[1:])
        in_turn = [blends[kind] for kind in taste.turns(kinds, r)]
        wanted = {EVERYTHING: (np.concatenate(kinds), in_turn)} if len(kinds) > 1 else {}
        for name, rows, own in zip(_names(recommender, kinds), kinds, scores[1:], strict=False):
            wanted[name] = rows, [own]
        for name, (rows, rankings) in wanted.items():
            if only in (None, name):
                diversity = recommender.diversity(id_array(), options)
                diversity.rule_out(
                    np.concatenate([rows, disliked, liked[r[liked] >= _FAVOURITE_PLAYS]])
                )
                chosen = diversity.take(rankings, recommender.length(options))
                mixes.append(TasteMix(name, picks(model, chosen, rankings, rows)))
    if only in (None, FORGOTTEN):
        mixes.append(TasteMix(FORGOTTEN, _forgotten(recommender, r, options)))
    return [mix for mix in mixes if mix.picks]


def liking(recommender: Recommender) -> Floats:
    """How much each track of the model is liked, here and on Last.fm."""
    model = recommender.model
    # From the catalogue, since after a large import the model is behind until its refit.
    plays, skips, opinions, stars = recommender.history()
    outside = {name_code(name) or 0: rest for name, *rest in lastfm_history(recommender.library)}
    for row in np.flatnonzero(np.isin(model.trait("song"), list(outside))):
        scrobbles, loved = outside[model.trait("song")[row]]
        plays[row] = max(plays[row], scrobbles)  # scrobbles include the plays made here
        opinions[row] = opinions[row] or loved
    return taste.strength(plays, skips, opinions, stars / 5)


def _names(recommender: Recommender, kinds: list[Ints]) -> list[str]:
    """A name for each of the tastes that get a mix of their own."""
    named: list[str] = []
    for rows in kinds[:_MOST_TASTE_MIXES]:
        ids = recommender.model.ids[rows[:_TRACKS_NAMED_BY]].tolist()
        tags = recommender.telling_tags(ids, 3)
        names = [_heading(tags[start : start + 2]) for start in range(len(tags))]
        named.append(next((name for name in names if name not in named), f"Mix {len(named) + 1}"))
    return named


def _heading(tags: list[str]) -> str:
    """The tags joined as a heading, with initials such as "R&B" and "EBM" in capitals."""
    text = _INITIALS.sub(lambda found: found[0].upper(), " and ".join(tags))
    return text[:1].upper() + text[1:]


def _forgotten(recommender: Recommender, r: Floats, options: RecommendOptions) -> list[Pick]:
    """Favourites of which no version was played, loved or rated lately."""
    model, since = recommender.model, int(time.time()) - _FORGOTTEN_SECONDS
    songs, liked = model.trait("song"), model.rows_of(liked_since(recommender.library, since))
    remembered = np.append(songs[recommender.measure("last_played") > since], songs[liked])
    is_forgotten = (r >= _FAVOURITE_PLAYS) & ~np.isin(songs, remembered)
    wanted = r * (1 - likeness_to(model, model.rows_of(options.away_from)))
    scores = np.where(is_forgotten, wanted, np.float32(-np.inf))
    rows = recommender.diversity(id_array(), options).take([scores], recommender.length(options))
    return [Pick(row, float(r[row]), row) for row in rows]


def _because(cause: Track) -> str:
    name = f"{cause.title} by {cause.artist}" if cause.artist else cause.title
    return f"because {_sign_of_liking(cause, name)}"


def _why_forgotten(track: Track) -> str:
    sign = _sign_of_liking(track, "it")
    return f"{sign}; last played {day(track.last_played)}" if track.last_played else sign


def _sign_of_liking(track: Track, name: str) -> str:
    if track.opinion == Opinion.LOVED:
        return f"you love {name}"
    if track.rating >= _LIKED_STARS:
        return f"you gave {track.rating:g} stars to {name}"
    if track.plays:
        return f"you played {name} {'once' if track.plays == 1 else counted(track.plays, 'time')}"
    return f"{name} is among your favourites on Last.fm"
