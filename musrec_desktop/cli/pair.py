"""`musrec pair`"""

import sys

import click
import segno

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, print_json, print_table
from musrec_desktop.library.database import Library
from musrec_desktop.server import devices
from musrec_desktop.server.options import stored_options
from musrec_desktop.text import iso_time


@click.command()
@click.argument("device", required=False)
@click.option("--revoke", is_flag=True, help="End the device's login at once.")
@options.as_json
@options.with_library
def pair(library: Library, device: str | None, revoke: bool, as_json: bool) -> None:
    """Make a login for a phone or another player, as in: musrec pair "Ann's phone"

    For a device that is paired already, it shows the login again. Without DEVICE, it lists them.
    """
    if device is None:
        if revoke:
            raise click.UsageError("Name the device to revoke")
        _list_devices(library, as_json=as_json)
    elif revoke:
        devices.revoke(library, device)
        note(f"{device} can no longer connect.")
    elif as_json:
        paired = devices.pair(library, device)
        print_json([{"user": paired.user, "password": paired.secret, "api_key": paired.secret}])
    else:
        address = stored_options(library).addresses()[0]
        login = devices.login_text(devices.pair(library, device), address)
        click.echo(login)
        if sys.stdout.isatty():
            segno.make_qr(login).terminal(compact=True)
        note("Enter these in an OpenSubsonic app, while `musrec serve` runs.")


def _list_devices(library: Library, *, as_json: bool) -> None:
    paired = devices.all_devices(library)
    if as_json:
        print_json(
            {"name": one.name, "user": one.user, "last_connected": iso_time(one.last_seen)}
            for one in paired
        )
    elif paired:
        rows = [(one.name, one.user, devices.last_connected(one)) for one in paired]
        print_table(["Device", "User", "Status"], rows)
    else:
        note("No device is paired yet; name one, as in: musrec pair phone")
