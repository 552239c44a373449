"""Asking for a described mix."""

import random

from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.ui.actions.selection import SelectionActions
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context


class DescribeActions:
    def __init__(self, context: Context, selection: SelectionActions) -> None:
        self._navigator, self._selection = context.navigator, selection

    def describe(self, text: str) -> None:
        """Open a new mix for this text. "This song" in it means the selected or playing track."""
        self._open(text.strip(), tuple(self._selection.ids()))

    def vary(self) -> None:
        self._open(self._navigator.route.name, self._navigator.route.ids)

    def reword(self, text: str) -> None:
        """Change the mix's description, keeping its random seed so that few tracks change."""
        self._navigator.go(self._navigator.route._replace(name=text))

    def _open(self, text: str, this: tuple[int, ...]) -> None:
        options = RecommendOptions(length=0, seed=random.getrandbits(32))
        self._navigator.go(Route(Page.DESCRIBE, text, this, options))
