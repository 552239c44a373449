"""Fetching listeners' tags for the library."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from musrec_desktop.jobs.progress import Activity, Job, ProgressMeter
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import all_tracks, main_artist
from musrec_desktop.metadata.names import is_somebody, plain_title
from musrec_desktop.metadata.record import without_disc
from musrec_desktop.online import listenbrainz
from musrec_desktop.online.credentials import load_credentials
from musrec_desktop.online.host import RefusedError, UnavailableError
from musrec_desktop.online.lastfm import LastFm
from musrec_desktop.online.services import LASTFM
from musrec_desktop.tags import lookups
from musrec_desktop.tags.sources import Weights
from musrec_desktop.tags.targets import TagTarget, album_target

LASTFM_MEGABYTES = 60  # its terms allow 100, and models hold a copy
_BULK = 50
_TRIES, _MOST_FAILURES_IN_A_ROW = 2, 3
_MEASURE_EVERY = 500
_WIDEST_FIRST = ("artist", "album", "song")
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2010", "''\"\"-")


class Lookup(NamedTuple):
    target: TagTarget
    track: Track  # one that it is about


def lookups_for(tracks: Iterable[Track], done: set[str]) -> list[Lookup]:
    """Artists first, since a few of them tag the whole library. `done` holds targets' keys."""
    found: dict[str, Lookup] = {}
    for track in tracks:
        artist = main_artist(track)
        for target in (
            TagTarget("artist", artist),
            album_target(track),
            TagTarget("song", artist, track.title),
        ):
            if target and track.status != "failed" and is_somebody(target.artist):
                found.setdefault(target.key, Lookup(target, track))
    wanted = (lookup for key, lookup in found.items() if key not in done)
    return sorted(wanted, key=lambda lookup: _WIDEST_FIRST.index(lookup.target.scope))


def spellings(target: TagTarget) -> list[tuple[str, str]]:
    """(artist, title) as written, then as a service is likelier to know them."""
    _, artist, title = target
    straight = artist.translate(_STRAIGHT), title.translate(_STRAIGHT)
    plain = straight[0], plain_title(without_disc(straight[1]))
    curly = plain[0].replace("'", "\u2019"), plain[1].replace("'", "\u2019")
    return list(dict.fromkeys([(artist, title), straight, plain, curly]))


class TagFetch:
    """One pass over all that is due. The caller must have the user's consent for `service`."""

    def __init__(self, library: Library, service: str) -> None:
        self._library, self._service = library, service
        self._done = lookups.not_yet_due(library, service)
        self.tagged = self.untagged = self.failed = 0
        self._failures_in_a_row = 0
        self._ask: Callable[[Sequence[Lookup]], list[Weights]] = self._ask_listenbrainz
        if service == LASTFM:
            if not (credentials := load_credentials()).api_key:
                raise RefusedError("Last.fm needs an API key, and none has been entered")
            self._lastfm, self._ask = LastFm(credentials), self._ask_lastfm

    def __iter__(self) -> Job:
        plan = lookups_for(all_tracks(self._library), self._done)
        meter, size = (
            ProgressMeter(Activity.FETCHING_TAGS, len(plan)),
            1 if self._service == LASTFM else _BULK,
        )
        for start in range(0, len(plan), size):
            if self._service == LASTFM and not start % _MEASURE_EVERY:
                self._check_storage()
            self._look_up(plan[start : start + size])
            yield meter.step(len(plan[start : start + size]))

    def look_up_now(self, track: Track) -> None:
        """Ahead of its turn, between two steps of the pass."""
        for lookup in lookups_for([track], self._done):
            self._look_up([lookup])

    def _look_up(self, batch: Sequence[Lookup]) -> None:
        if not (batch := [lookup for lookup in batch if lookup.target.key not in self._done]):
            return
        targets = [lookup.target for lookup in batch]
        self._done.update(target.key for target in targets)
        for _ in range(_TRIES):
            try:
                self._record(targets, self._ask(batch))
                return
            except UnavailableError as error:
                failure = error
        lookups.record_failure(self._library, targets, self._service)
        self.failed += len(targets)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise UnavailableError(f"{failure}. The tags fetched so far are kept.")

    def _record(self, targets: list[TagTarget], answers: list[Weights]) -> None:
        self._failures_in_a_row = 0
        with self._library.writing():
            for target, weights in zip(targets, answers, strict=True):
                lookups.record_answer(self._library, target, self._service, weights)
        self.tagged += sum(map(bool, answers))
        self.untagged += sum(not weights for weights in answers)

    def _check_storage(self) -> None:
        if lookups.stored_megabytes(self._library, LASTFM) >= LASTFM_MEGABYTES:
            raise RefusedError("The library holds as many tags as Last.fm's terms allow")

    def _ask_lastfm(self, batch: Sequence[Lookup]) -> list[Weights]:
        def answers(target: TagTarget) -> Iterator[Weights]:
            return (self._lastfm.tags(target.scope, *names) for names in spellings(target))

        return [next(filter(None, answers(lookup.target)), {}) for lookup in batch]

    def _ask_listenbrainz(self, batch: Sequence[Lookup]) -> list[Weights]:
        """Every scope's tags come with a recording; an artist's can also be had by their own id."""
        ids = [lookups.musicbrainz_ids(self._library, lookup.track.id) for lookup in batch]
        recordings = [recording for recording, _ in ids]
        by_name = [
            (at, names)
            for at, (_, track) in enumerate(batch)
            if not recordings[at]
            for names in spellings(TagTarget("song", main_artist(track), track.title))
        ]
        found = listenbrainz.find_recordings([names for _, names in by_name]) if by_name else {}
        for index, (at, _) in enumerate(by_name):
            recordings[at] = recordings[at] or found.get(index, "")
        tags = (
            listenbrainz.recording_tags(sorted(set(recordings) - {""})) if any(recordings) else {}
        )
        answers: list[Weights] = [
            tags.get(mbid, {}).get(lookup.target.scope, {})
            for mbid, lookup in zip(recordings, batch, strict=True)
        ]
        lacking = {
            at: ids[at][1]
            for at, lookup in enumerate(batch)
            if lookup.target.scope == "artist" and ids[at][1] and not answers[at]
        }
        of_artists = listenbrainz.artist_tags(list(lacking.values())) if lacking else {}
        return [
            answer or of_artists.get(lacking.get(at, ""), {}) for at, answer in enumerate(answers)
        ]
