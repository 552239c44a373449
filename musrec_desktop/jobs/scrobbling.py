"""Sending plays and loves to Last.fm, and learning the user's taste from it."""

import time
from contextlib import suppress
from dataclasses import replace

from musrec_desktop.library import outbox
from musrec_desktop.library.database import Library
from musrec_desktop.library.history import store_lastfm_history
from musrec_desktop.online.credentials import Credentials, load_credentials, save_credentials
from musrec_desktop.online.host import RefusedError
from musrec_desktop.online.lastfm import LastFm

_BATCH = 50
_OLDEST_SECONDS = 14 * 86_400  # Last.fm says yes to older plays, and drops them
_TASTE_READ_AT, _TASTE_FRESH_SECONDS = "lastfm taste read at", 7 * 86_400


def send_outbox(library: Library, lastfm: LastFm) -> int:
    """Returns how many were sent. A failure leaves the rest for next time."""
    messages = outbox.waiting(library)
    plays = [message for message in messages if message.action == "scrobble"]
    oldest = time.time() - _OLDEST_SECONDS
    outbox.remove(library, [play for play in plays if play.started_at < oldest])
    plays = [play for play in plays if play.started_at >= oldest]
    for start in range(0, len(plays), _BATCH):
        _scrobble(library, lastfm, plays[start : start + _BATCH])
    loves = [message for message in messages if message.action != "scrobble"]
    for love in loves:
        lastfm.set_loved(love.artist, love.title, love.action == "love")
        outbox.remove(library, [love])
    return len(plays) + len(loves)


def refresh_taste(library: Library, lastfm: LastFm) -> None:
    if time.time() - library.setting(_TASTE_READ_AT, 0) > _TASTE_FRESH_SECONDS:
        with suppress(RefusedError):  # a private profile can still be scrobbled to
            store_lastfm_history(library, lastfm.taste())
        library.set_setting(_TASTE_READ_AT, int(time.time()))


def sign_in(library: Library, credentials: Credentials) -> None:
    save_credentials(credentials)
    library.set_setting(outbox.SIGNED_IN, credentials.username)
    library.set_setting(_TASTE_READ_AT, 0)


def sign_out(library: Library) -> None:
    library.set_setting(outbox.SIGNED_IN, None)
    outbox.remove(library, outbox.waiting(library))
    save_credentials(replace(load_credentials(), session_key="", username=""))


def _scrobble(library: Library, lastfm: LastFm, plays: list[outbox.Message]) -> None:
    # A reply can be lost after Last.fm has taken the plays, so look before sending them again.
    unsure = [play.started_at for play in plays if play.maybe_sent]
    arrived = lastfm.scrobbled_times(min(unsure), max(unsure)) if unsure else set()
    outbox.mark_sending(library, plays)
    fresh = [
        {
            "artist": play.artist,
            "title": play.title,
            "album": play.album or None,
            "timestamp": play.started_at,
            "duration": play.duration,
            "chosen_by_user": int(play.chosen),
        }
        for play in plays
        if not (play.maybe_sent and play.started_at in arrived)
    ]
    if fresh:
        lastfm.scrobble(fresh)
    outbox.remove(library, plays)
