"""Every group of actions, made once for the window."""

from musrec_desktop.ui.actions.artists import ArtistActions
from musrec_desktop.ui.actions.covers import CoverActions
from musrec_desktop.ui.actions.describe import DescribeActions
from musrec_desktop.ui.actions.discovery import add_discovery_actions
from musrec_desktop.ui.actions.files import FileActions
from musrec_desktop.ui.actions.history import HistoryActions
from musrec_desktop.ui.actions.metadata import MetadataActions
from musrec_desktop.ui.actions.playback import PlaybackActions
from musrec_desktop.ui.actions.playlists import PlaylistActions, SmartPlaylistActions
from musrec_desktop.ui.actions.selection import SelectionActions
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.actions.tidy import TidyActions
from musrec_desktop.ui.state.context import Context


class Actions:
    def __init__(self, context: Context) -> None:
        self.playback = PlaybackActions(context)
        self.playlists = PlaylistActions(context)
        self.files = FileActions(context, self.playlists)
        self.selection = SelectionActions(context, self.playlists)
        self.history = HistoryActions(context, self.selection)
        self.tags = TagActions(context, self.selection)
        self.metadata = MetadataActions(context, self.selection)
        self.artists = ArtistActions(context, self.selection)
        self.covers = CoverActions(context, self.selection)
        self.tidy = TidyActions(context, self.metadata, self.covers)
        self.smart_playlists = SmartPlaylistActions(context)
        self.describe = DescribeActions(context, self.selection)
        add_discovery_actions(context, self.selection)
