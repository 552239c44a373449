"""Telling which program wrote a file of history, and reading it."""

from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.files import check_size, start_of_text
from musrec_desktop.history.importing.formats.entries import MAX_MEGABYTES, History
from musrec_desktop.history.importing.formats.itunes import read_itunes
from musrec_desktop.history.importing.formats.rhythmbox import (
    read_rhythmbox,
    read_rhythmbox_playlists,
)
from musrec_desktop.history.importing.formats.rockbox import is_player_log, read_player_log
from musrec_desktop.history.importing.formats.scrobble_csv import UNKNOWN_FORMAT, read_scrobble_csv
from musrec_desktop.history.importing.formats.scrobble_json import (
    read_listenbrainz_archive,
    read_scrobble_json,
)
from musrec_desktop.history.importing.formats.strawberry import read_strawberry
from musrec_desktop.history.importing.formats.xml_files import root_name
from musrec_desktop.text import one_line, shown_path

_BY_SIGNATURE = {b"SQLite format 3": read_strawberry, b"PK\3\4": read_listenbrainz_archive}
_BY_XML_ROOT = {
    "plist": read_itunes,
    "rhythmdb": read_rhythmbox,
    "rhythmdb-playlists": read_rhythmbox_playlists,
}
_ITUNES_OWN = (b"hdfm", b"hfma")  # the signatures of .itl and .musicdb
_JSON_STARTS = ("{", "[{", "[[", "[]", '["')


def read_history(path: Path) -> History:
    """The history in a file of any known format. A damaged file is refused whole."""
    check_size(path, megabytes=MAX_MEGABYTES)
    try:
        history = _read(path)
        if not history.rows:
            raise UserError("it holds no tracks, plays or playlists")
    except UserError as error:
        reason = one_line(str(error))
        raise UserError(f"Nothing was imported from {shown_path(path)}: {reason}") from error
    return history


def _read(path: Path) -> History:
    with path.open("rb") as file:
        start = file.read(16)
    for signature, read in _BY_SIGNATURE.items():
        if start.startswith(signature):
            return read(path)
    if start.startswith(_ITUNES_OWN):
        raise UserError("only Apple can read it; use File > Library > Export Library to get XML")
    if not start:
        raise UserError("it is empty")
    text = (start_of_text(path) or "").lstrip("\ufeff \t\r\n")
    if text.startswith(("<?", "<!", "<plist", "<rhythmdb")):
        if read_xml := _BY_XML_ROOT.get(root_name(text)):
            return read_xml(path)
    elif "".join(text[:1000].split()).startswith(_JSON_STARTS):
        return read_scrobble_json(path)
    elif is_player_log(text):
        return read_player_log(path)
    elif text:
        return read_scrobble_csv(path)
    raise UserError(UNKNOWN_FORMAT)
