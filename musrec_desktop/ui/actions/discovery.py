"""More like this, radio and journeys, starting from the selected tracks."""

from functools import partial

from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.mixes.stations import Station
from musrec_desktop.ui.actions.selection import Section, SelectionActions
from musrec_desktop.ui.routes import MIX_PAGES, Page, Route
from musrec_desktop.ui.state.context import Context

_JOURNEY_TRACKS = 12


def add_discovery_actions(context: Context, selection: SelectionActions) -> None:
    navigator = context.navigator

    def more_like(ids: list[int]) -> None:
        context.indexing.prioritise(selection.first(ids))
        navigator.go(Route(Page.SIMILAR, selection.name(ids), tuple(ids)))

    def radio(ids: list[int]) -> None:
        context.indexing.prioritise(selection.first(ids))
        context.radio.start(Station(selection.name(ids), tuple(ids)))

    def journey(ids: list[int]) -> None:
        start = ids[0] if len(ids) > 1 else context.player.queue.current
        ends = context.store.snapshot.catalogue.select(dict.fromkeys([start or 0, ids[-1]]))
        if len(ends) == 2:
            name = f"From {ends[0].title} to {ends[1].title}"
            options = RecommendOptions(length=_JOURNEY_TRACKS)
            navigator.go(Route(Page.JOURNEY, name, (ends[0].id, ends[1].id), options))
        else:
            context.store.message.emit("Select two tracks, or play one and select another")

    def less_like(ids: list[int]) -> None:
        options = navigator.route.options
        navigator.amend(
            navigator.route._replace(options=options._replace(away_from=(*options.away_from, *ids)))
        )

    add = partial(selection.add, Section.DISCOVER)
    add("More like this", more_like, "sparkle", ["Ctrl+M"])
    less = add("Less like this", less_like, "minus-circle")
    add("Start radio", radio, "broadcast", ["Ctrl+R"])
    add("Journey to here", journey, "path")
    less.setVisible(False)
    navigator.moved.connect(lambda: less.setVisible(navigator.route.page in MIX_PAGES))
