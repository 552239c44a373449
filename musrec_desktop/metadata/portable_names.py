"""File names that FAT, Windows and M3U playlists all accept."""

import re
import unicodedata

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]|^#')  # "#" would start a comment in a playlist
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)
# Three names must fit in a path of 255 characters, and each in 255 bytes.
_MOST_CHARACTERS, _MOST_BYTES = 70, 200


def portable_name(text: str, otherwise: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(filter(str.isprintable, text))[:_MOST_CHARACTERS]
    text = text.encode()[:_MOST_BYTES].decode(errors="ignore").strip(". ")
    text = _FORBIDDEN.sub("_", text)
    return f"_{text}" if _RESERVED.match(text) else text or otherwise
