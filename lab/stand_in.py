"""The tests' stand-in server, set up so that the lab reaches nothing else."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import trustme

from musrec_desktop.online.credentials import Credentials, save_credentials
from musrec_desktop.tags.sources import LASTFM
from tests.isolation import isolated_environment
from tests.stand_in import KEY, StandIn


@contextmanager
def stand_in() -> Iterator[StandIn]:
    """Only its certificate is trusted, and the user's own credentials are out of reach."""
    authority = trustme.CA()
    with (
        tempfile.TemporaryDirectory() as home,
        StandIn(authority) as server,
        patch.dict(os.environ, isolated_environment(home, authority, server.netloc)),
    ):
        save_credentials(LASTFM, Credentials(KEY))
        yield server
