"""`musrec serve`"""

import asyncio
from typing import Any

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import all_roots
from musrec_desktop.server.devices import all_devices
from musrec_desktop.server.headless import serve_until_stopped
from musrec_desktop.server.options import DEFAULT_PORT, stored_options

_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@click.option("--host", help="The address to listen on.  [default: all of this computer's]")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"0 takes a free one.  [default: {DEFAULT_PORT}]"
)
@click.option(
    "--allow-public/--private-only",
    default=None,
    help="Whether to answer addresses outside home networks and VPNs.  [default: private-only]",
)
@click.option("--certificate", type=_FILE, help="Speak TLS, with the certificate in this PEM file.")
@click.option("--key", type=_FILE, help="Its private key, if that is in another file.")
@options.quiet_json
@options.with_library
def serve(library: Library, **given: Any) -> None:
    """Serve the library to OpenSubsonic apps, and keep scanning and analysing it.

    What you have chosen in the window's Settings takes the place of a default.
    """
    if given["certificate"]:
        given["key"] = given["key"] or ""
    elif given["key"]:
        raise click.UsageError("--key needs --certificate")
    chosen = {name: value for name, value in given.items() if value is not None}
    if not all_roots(library):
        note("The library is empty. Add music with: musrec scan ~/Music")
    if not all_devices(library):
        note("No device can log in yet. Pair one with: musrec pair phone")
    asyncio.run(serve_until_stopped(library, stored_options(library)._replace(**chosen), note))
