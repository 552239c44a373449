"""Fetching tags, and similar artists and songs, for the library from one service."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar, cast

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.namesakes import shared_names
from musrec_desktop.library.revisions import mark_changed
from musrec_desktop.library.tracks import all_tracks, main_artist
from musrec_desktop.metadata.names import is_somebody
from musrec_desktop.online import lookups
from musrec_desktop.online.client import Lookup, RefusedError, Song, Subject, UnavailableError
from musrec_desktop.online.fetch_plan import Question, plan
from musrec_desktop.online.guessed_names import without_guessed_names
from musrec_desktop.online.musicbrainz_ids import musicbrainz_ids
from musrec_desktop.online.services import Purpose, Service, agreed_purposes
from musrec_desktop.runtime.progress import Activity, Job, ProgressMeter
from musrec_desktop.tags.sources import read_tag_sets
from musrec_desktop.tags.targets import Scope, TagTarget
from musrec_desktop.text import fold

Answer = TypeVar("Answer")

_TRIES_A_QUESTION = 2
_MOST_FAILURES_IN_A_ROW = 3
_MEASURE_EVERY = 500
_MOST_SONGS = 16  # of an artist or album, by which a service may find it


class Fetch:
    """One pass over all that is due, for the purposes that the user agreed to."""

    def __init__(self, library: Library, service: Service) -> None:
        self._library, self._service = library, service
        self.purposes = agreed_purposes(library, service.name)
        self._client = service.connect()
        self._done = lookups.not_yet_due(library, service.name)
        self._has_tags: dict[str, bool] = {}
        self.similar = self.failed = 0
        self.last_failure = ""
        self._failures_in_a_row = 0

    @property
    def tagged(self) -> int:
        return sum(self._has_tags.values())

    @property
    def untagged(self) -> int:
        return len(self._has_tags) - self.tagged

    def __iter__(self) -> Job:
        tracks = without_guessed_names(self._library, all_tracks(self._library))
        stages = plan(tracks, self.purposes, self._done)
        meter = ProgressMeter(Activity.FETCHING_TAGS, sum(len(stage.questions) for stage in stages))
        for purpose, questions in stages:
            if purpose is Purpose.TAGS:
                for batch in self._batches(questions):
                    self._fetch_tags(batch)
                    yield meter.step(len(batch))
            else:
                # These can fail for reasons of their own, which must not hold up the tags.
                with suppress(UnavailableError):
                    for batch in self._batches(questions):
                        yield from map(meter.step, self._fetch_similar(batch))

    def look_up_now(self, track: Track) -> bool:
        """Fetch one track's tags ahead of their turn, between two steps. False if none were due."""
        tracks = without_guessed_names(self._library, [track])
        stages = plan(tracks, {Purpose.TAGS} & set(self.purposes), self._done)
        questions = [question for stage in stages for question in stage.questions]
        for batch in self._batches(questions):
            self._fetch_tags(batch)
        if questions:
            mark_changed(self._library, [track.id])  # the model places it anew without a refit
        return bool(questions)

    def _batches(self, questions: list[Question]) -> Iterator[list[Question]]:
        size, service = self._client.batch_size, self._service
        for start in range(0, len(questions), size):
            if not start % _MEASURE_EVERY and (
                lookups.stored_megabytes(self._library, service.name) >= service.most_megabytes
            ):
                raise RefusedError(f"The library holds as much as {service.title}'s terms allow")
            yield questions[start : start + size]

    def _fetch_tags(self, batch: list[Question]) -> None:
        if not (batch := [question for question in batch if question.key not in self._done]):
            return
        answers = self._attempt(batch, partial(self._client.tags, self._lookups(batch)))
        if answers is None:
            return
        library, source = self._library, self._service.name
        found = {_target(subject).key: (subject, tags) for subject, tags in answers.items() if tags}
        with library.writing():
            for key, target, _ in batch:
                self._has_tags[key] = key in found
                lookups.record_tags(library, target, source, found.pop(key, (None, {}))[1])
            # What else the replies held counts too, even where an earlier one had nothing.
            for key, (subject, tags) in found.items():
                if is_somebody(subject.artist) and source not in read_tag_sets(library, key):
                    self._done.add(key)
                    self._has_tags[key] = True
                    lookups.record_tags(library, _target(subject), source, tags)

    def _fetch_similar(self, batch: list[Question]) -> Iterator[int]:
        """Fetch the similar lists, yielding the number of questions that each step dealt with."""
        known = self._attempt(
            batch, partial(self._client.identify, self._lookups(batch)), reset=False
        )
        if known is None:
            yield len(batch)
            return
        identifiers = {_target(subject).key: name for subject, name in known.items()}
        for question in batch:
            target, identifier = question.target, identifiers.get(question.target.key)
            ask = partial(self._client.similar, Subject(*target), identifier or "")
            matches = {} if identifier is None else self._attempt([question], ask)
            if matches is not None:
                lookups.record_similar(self._library, target, self._service.name, matches)
                self.similar += bool(matches)
            yield 1

    def _attempt(
        self, questions: list[Question], ask: Callable[[], Answer], *, reset: bool = True
    ) -> Answer | None:
        """The answer, or None if asking failed. Raises UnavailableError if the service is down.

        Without `reset`, an answer is no sign that it is up, since it may have needed no request.
        """
        if not set(self.purposes) <= set(agreed_purposes(self._library, self._service.name)):
            raise RefusedError(f"Your consent to ask {self._service.title} has been withdrawn")
        keys = [question.key for question in questions]
        self._done.update(keys)
        for _ in range(_TRIES_A_QUESTION):
            try:
                answer = ask()
            except UnavailableError as error:
                self.last_failure = str(error)
            else:
                self._failures_in_a_row *= not reset
                return answer
        lookups.record_failure(self._library, keys, self._service.name)
        self.failed += len(keys)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise UnavailableError(f"{self.last_failure}. What was fetched so far is kept.")
        return None

    def _lookups(self, questions: Sequence[Question]) -> list[Lookup]:
        shared = shared_names(self._library)
        return [
            Lookup(
                Subject(*target),
                list(map(self._song, _spread(tracks))),
                target.scope == "artist" and fold(target.artist) in shared,
            )
            for _, target, tracks in questions
        ]

    def _song(self, track: Track) -> Song:
        names = (
            track.artist_lines,
            track.title,
            main_artist(track),
            track.album,
            track.first_album_artist,
        )
        return Song(*names, *musicbrainz_ids(self._library, track.id), track.namesake)


def _spread(tracks: list[Track]) -> list[Track]:
    """An even sample of the tracks, so that one unknown album does not hide an artist."""
    return tracks[:: 1 + (len(tracks) - 1) // _MOST_SONGS]


def _target(subject: Subject) -> TagTarget:
    return TagTarget(cast(Scope, subject.scope), subject.artist, subject.title)
