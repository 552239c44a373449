"""Fetching listeners' tags for the library."""

from collections.abc import Callable, Iterator, Sequence

from musrec_desktop.jobs.lookup_plan import Lookup, lookups_for, spellings
from musrec_desktop.jobs.progress import Job, Meter
from musrec_desktop.library import lookups
from musrec_desktop.library.database import Library
from musrec_desktop.library.subjects import Subject, main_artist
from musrec_desktop.library.tag_sets import Weights
from musrec_desktop.library.tracks import Track, all_tracks
from musrec_desktop.online import listenbrainz
from musrec_desktop.online.credentials import load_credentials
from musrec_desktop.online.host import RefusedError, UnavailableError
from musrec_desktop.online.lastfm import LastFm
from musrec_desktop.online.services import LASTFM

LASTFM_MEGABYTES = 60  # its terms allow 100, and fits hold a copy
_BULK = 50
_TRIES, _MOST_FAILURES_IN_A_ROW = 2, 3
_MEASURE_EVERY = 500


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
        meter, size = Meter("Fetching tags", len(plan)), 1 if self._service == LASTFM else _BULK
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
        if not (batch := [lookup for lookup in batch if lookup.subject.key not in self._done]):
            return
        subjects = [lookup.subject for lookup in batch]
        self._done.update(subject.key for subject in subjects)
        for _ in range(_TRIES):
            try:
                self._record(subjects, self._ask(batch))
                return
            except UnavailableError as error:
                failure = error
        lookups.record_failure(self._library, subjects, self._service)
        self.failed += len(subjects)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise UnavailableError(f"{failure}. The tags fetched so far are kept.")

    def _record(self, subjects: list[Subject], answers: list[Weights]) -> None:
        self._failures_in_a_row = 0
        with self._library.writing():
            for subject, weights in zip(subjects, answers, strict=True):
                lookups.record_answer(self._library, subject, self._service, weights)
        self.tagged += sum(map(bool, answers))
        self.untagged += sum(not weights for weights in answers)

    def _check_storage(self) -> None:
        if lookups.stored_megabytes(self._library, LASTFM) >= LASTFM_MEGABYTES:
            raise RefusedError("The library holds as many tags as Last.fm's terms allow")

    def _ask_lastfm(self, batch: Sequence[Lookup]) -> list[Weights]:
        def answers(subject: Subject) -> Iterator[Weights]:
            return (self._lastfm.tags(subject.scope, *names) for names in spellings(subject))

        return [next(filter(None, answers(lookup.subject)), {}) for lookup in batch]

    def _ask_listenbrainz(self, batch: Sequence[Lookup]) -> list[Weights]:
        """Every scope's tags come with a recording; an artist's can also be had by their own id."""
        ids = [lookups.musicbrainz_ids(self._library, lookup.track.id) for lookup in batch]
        recordings = [recording for recording, _ in ids]
        by_name = [
            (at, names)
            for at, (_, track) in enumerate(batch)
            if not recordings[at]
            for names in spellings(Subject("song", main_artist(track), track.title))
        ]
        found = listenbrainz.find_recordings([names for _, names in by_name]) if by_name else {}
        for index, (at, _) in enumerate(by_name):
            recordings[at] = recordings[at] or found.get(index, "")
        tags = (
            listenbrainz.recording_tags(sorted(set(recordings) - {""})) if any(recordings) else {}
        )
        answers: list[Weights] = [
            tags.get(mbid, {}).get(lookup.subject.scope, {})
            for mbid, lookup in zip(recordings, batch, strict=True)
        ]
        lacking = {
            at: ids[at][1]
            for at, lookup in enumerate(batch)
            if lookup.subject.scope == "artist" and ids[at][1] and not answers[at]
        }
        of_artists = listenbrainz.artist_tags(list(lacking.values())) if lacking else {}
        return [
            answer or of_artists.get(lacking.get(at, ""), {}) for at, answer in enumerate(answers)
        ]
