"""What lists of similar artists add: python -m lab.evaluation.collaborative DATA

The stand-in server serves lists made from one half of HetRec's listeners, and the other half is the
truth. Each half takes each part in turn.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import mutagen
import numpy as np

from lab.benchmarks.measuring import start_workers_as_musrec_does
from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.options import clip_set, data_folder, work_folder
from lab.report import table
from lab.stand_in import stand_in
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.core.indexer import scan_and_analyse
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.mixes import taste
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.online import accounts, lastfm, listenbrainz_api
from musrec_desktop.online.fetching import Fetch
from musrec_desktop.online.services import SERVICES, Purpose
from musrec_desktop.playlists import stored as playlists
from musrec_desktop.recommend.linear_algebra import top, unit
from musrec_desktop.runtime.workers import WorkerPool, core_count
from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ
from tests.stand_in import StandIn

_DEPTH, _LISTED, _LEAST_LISTENERS = 10, 100, 2
_DISCOUNT = 1 / np.log2(np.arange(2, _DEPTH + 2))
_LEAST_ARTISTS, _HIDDEN_SHARE = 5, 0.4
_PLAYLISTS = 20


class Experiment:
    """A library of the clips, whose artists are named by their HetRec ids."""

    def __init__(self, clips: list[Clip], hetrec: Hetrec, folder: Path, server: StandIn) -> None:
        self._hetrec, self._folder, self._server = hetrec, folder, server
        self._analysed = _analysed_library(clips, folder)
        tracks = all_tracks(self._analysed)
        self._ids = np.array([track.id for track in tracks])
        self.artists, self._artist_of = np.unique([t.artist for t in tracks], return_inverse=True)
        self._columns = [hetrec.column[artist] for artist in self.artists]
        for track in tracks:
            server.listenbrainz.add(track.artist, track.title)

    def split(self, listing: np.ndarray) -> None:
        """`listing` marks the listeners from whom the lists are made."""
        likes = (self._hetrec.plays[listing] > 0).astype(np.float32).tocsc()
        self._likes = likes[:, self._columns].toarray()
        self._fans = likes.sum(axis=0)
        self._shared = (likes[:, self._columns].T @ likes).toarray()
        self._shared[:, self._fans < _LEAST_LISTENERS] = 0
        self._shared[np.arange(len(self.artists)), self._columns] = 0
        self._plays = self._hetrec.plays[~listing][:, self._columns].toarray()
        audiences = unit((self._plays > 0).T.astype(np.float32))
        self._truth = audiences @ audiences.T * (1 - np.eye(len(audiences)))

    def serve(self, known: np.ndarray) -> None:
        """Last.fm's lists by the cosine of two audiences, and ListenBrainz's by their overlap."""
        server, names = self._server, np.array(self._hetrec.artists)
        server.lastfm.tags, server.lastfm.similar = {}, {}
        server.listenbrainz.artist_tags, server.listenbrainz.similar_artists = {}, {}
        shared = self._shared * ~np.isin(names, self.artists[~known])
        ties = 1 + 1e-3 * np.random.default_rng(0).random(len(names))
        for artist, counts in zip(self.artists[known].tolist(), shared[known], strict=True):
            votes = {self._hetrec.names[key]: n for key, n in self._hetrec.votes[artist].items()}
            most = max(votes.values(), default=1)
            weights = {name: round(100 * count / most) for name, count in votes.items()}
            server.lastfm.tags["artist", artist, ""] = weights
            server.listenbrainz.artist_tags[artist] = votes
            cosines = counts / np.sqrt(np.maximum(1, self._fans))
            server.lastfm.similar[artist, ""] = {
                (str(names[at]), ""): cosines[at] for at in top(cosines * ties, _LISTED)
            }
            server.listenbrainz.similar_artists[artist] = {
                str(names[at]): int(counts[at]) for at in top(counts * ties, _LISTED)
            }

    def fresh_library(self) -> Library:
        shutil.rmtree(self._folder / "trial", ignore_errors=True)
        self._analysed.back_up(self._folder / "trial/library.db")
        return Library.open(self._folder / "trial/library.db")

    def add_playlists(self, library: Library) -> None:
        """Each holds a track by every artist whom one of the listing listeners plays."""
        rng = np.random.default_rng(0)
        listeners = rng.permutation(self._likes[self._likes.sum(axis=1) >= _LEAST_ARTISTS])
        first_track = self._ids[np.unique(self._artist_of, return_index=True)[1]]
        for number, likes in enumerate(listeners[:_PLAYLISTS]):
            ids = rng.permutation(first_track[likes > 0]).tolist()
            playlists.create_playlist(library, str(number), ids)

    def similar(self, recommender: Recommender, known: np.ndarray) -> tuple[float, float]:
        """nDCG over the first ten other artists, and the unknown ones' share for known seeds."""
        options, found = RecommendOptions(other_artists=True, length=60), []
        for seed in self._ids.tolist():
            ids = [entry.track.id for entry in recommender.similar([seed], options)]
            found.append(list(dict.fromkeys(self._artist_of[self._ids.searchsorted(ids)]))[:_DEPTH])
        gains = self._truth[self._artist_of]
        ideal = np.sort(gains)[:, ::-1][:, :_DEPTH] @ _DISCOUNT
        got = np.take_along_axis(gains, np.array(found), 1) @ _DISCOUNT
        discovery = ~known[np.array(found)[known[self._artist_of]]]
        return float(np.mean(got[ideal > 0] / ideal[ideal > 0])), float(discovery.mean())

    def for_you(self, recommender: Recommender) -> Iterator[tuple[float, float]]:
        """For each listener, the precision at 10 of the plain mean and of For you."""
        model, artist_of, rng = recommender.model, self._artist_of, np.random.default_rng(0)
        for counts in self._plays[(self._plays > 0).sum(axis=1) >= _LEAST_ARTISTS]:
            own = rng.permutation(np.flatnonzero(counts))
            hidden, played = np.split(own, [round(_HIDDEN_SHARE * len(own))])
            r = (counts / np.bincount(artist_of))[artist_of] * np.isin(artist_of, played)
            rows = np.flatnonzero(r)
            mean = model.cosines(unit(model.points[rows].mean(axis=0))[None])[0]
            precisions = []
            for scores in (mean, taste.rankings(model, [rows], r)[0]):
                ranked = dict.fromkeys(artist_of[np.argsort(-scores)].tolist())
                new = [artist for artist in ranked if artist not in played]
                precisions.append(float(np.isin(new[:_DEPTH], hidden).mean()))
            yield precisions[0], precisions[1]


def _analysed_library(clips: list[Clip], folder: Path) -> Library:
    (folder / "music").mkdir(parents=True, exist_ok=True)
    for clip in clips:
        if not (copy := folder / "music" / clip.path.name).exists():
            mutagen.File(shutil.copyfile(clip.path, copy)).delete()
            audio = mutagen.File(copy, easy=True)
            audio.update(artist=clip.hetrec_id, title=f"Clip {copy.stem}")
            audio.save()
    library = Library.open(folder / "library.db")
    add_root(library, folder / "music")
    with WorkerPool(core_count()) as pool:
        list(scan_and_analyse(library, pool))
    return library


def _fetched(library: Library, service: str, *purposes: Purpose) -> Recommender:
    accounts.set_fetching_services(library, {service: list(purposes)})
    list(Fetch(library, SERVICES[service]))
    return recommender_for(library)


def _trials(experiment: Experiment) -> Iterator[tuple[str, str, Recommender, np.ndarray]]:
    """The share of artists that is known, what the library has, its recommender, who is known."""
    half = np.random.default_rng(0).permutation(len(experiment.artists)) % 2 == 0
    for share, known in [("all", half | ~half), ("half", half), ("half", ~half)]:
        experiment.serve(known)
        for service in (LASTFM, LISTENBRAINZ):
            library, title = experiment.fresh_library(), SERVICES[service].title
            tags = _fetched(library, service, Purpose.TAGS)
            if service == LASTFM:
                yield share, "tags", tags, known
            yield share, f"tags and {title}'s lists", _fetched(library, service, *Purpose), known
        if share == "all":
            yield share, "sound alone", recommender_for(experiment.fresh_library()), known
            experiment.add_playlists(library := experiment.fresh_library())
            yield share, f"sound and {_PLAYLISTS} playlists", recommender_for(library), known
            yield (
                share,
                "sound and Last.fm's lists",
                _fetched(experiment.fresh_library(), LASTFM, Purpose.SIMILAR),
                known,
            )


@click.command()
@data_folder
@work_folder
@clip_set
def evaluate(data: Path, work: Path, clips: str) -> None:
    start_workers_as_musrec_does()
    lastfm.SECONDS_APART = listenbrainz_api.SECONDS_APART = 0
    hetrec = Hetrec(data / "hetrec")
    linked = hetrec.clips_with_listeners(data / clips)
    similar, precisions = defaultdict(list), defaultdict(list)
    with stand_in() as server:
        experiment = Experiment(linked, hetrec, work.resolve() / f"collaborative-{clips}", server)
        first_half = np.random.default_rng(0).permutation(hetrec.plays.shape[0]) % 2 == 0
        for listing in (first_half, ~first_half):
            experiment.split(listing)
            for share, name, recommender, known in _trials(experiment):
                similar[share, name].append(experiment.similar(recommender, known))
                if share == "all":
                    precisions[name] += experiment.for_you(recommender)
    rows = []
    for (share, name), results in similar.items():
        ndcg, discovery = np.mean(results, axis=0).tolist()
        rows.append([share, name, ndcg, f"{discovery:.2f}" if share == "half" else ""])
    print(table(["Artists known", "The library has", "nDCG", "Discovery"], rows))
    rows = []
    for name, results in precisions.items():
        mean, for_you = np.mean(results, axis=0).tolist()
        rows.append([name, mean, for_you, f"{for_you / mean:.2f}"])
    listeners = f"{len(precisions['tags'])} listeners"
    print(table([listeners, "Mean of the played tracks", "For you", "Ratio"], rows))


if __name__ == "__main__":
    evaluate()
