"""An HTTPS server on loopback that answers as Last.fm and ListenBrainz do, faults included."""

from tests.stand_in.lastfm import KEY, SECRET, lastfm_error
from tests.stand_in.listenbrainz import TOKEN, mbid_of
from tests.stand_in.server import StandIn

__all__ = ["KEY", "SECRET", "TOKEN", "StandIn", "lastfm_error", "mbid_of"]
