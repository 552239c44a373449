"""The API's endpoints. Each module has a table of its own, by the specification's names."""

from musrec_desktop.server.call import Endpoint
from musrec_desktop.server.endpoints import (
    browsing,
    history,
    jukebox,
    lists,
    media,
    mixes,
    playlists,
    system,
)

ENDPOINTS: dict[str, Endpoint] = {
    name: endpoint
    for module in (browsing, history, jukebox, lists, media, mixes, playlists, system)
    for name, endpoint in module.ENDPOINTS.items()
}
