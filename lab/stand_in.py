"""The tests' stand-in server, set up so that the lab reaches nothing else."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import trustme

from musrec_desktop.online.credentials import Credentials, save_credentials
from musrec_desktop.tags.sources import LASTFM
from tests.stand_in import KEY, StandIn


@contextmanager
def stand_in() -> Iterator[StandIn]:
    """Only its certificate is trusted, and the user's own credentials are out of reach."""
    authority = trustme.CA()
    with (
        tempfile.TemporaryDirectory() as config,
        authority.cert_pem.tempfile() as certificate,
        StandIn(authority) as server,
    ):
        environment = {
            "XDG_CONFIG_HOME": config,
            "SSL_CERT_FILE": certificate,
            "MUSREC_LASTFM_HOST": server.netloc,
            "MUSREC_LISTENBRAINZ_HOST": server.netloc,
            "no_proxy": "127.0.0.1",
        }
        with patch.dict(os.environ, environment):
            save_credentials(LASTFM, Credentials(KEY))
            yield server
