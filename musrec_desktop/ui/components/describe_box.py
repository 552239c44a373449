"""The box in which a mix is described, and buttons for ready-made descriptions."""

import random
from functools import partial

from PySide6.QtWidgets import QLineEdit

from musrec_desktop.mixes.describe.moods import MOODS
from musrec_desktop.mixes.describe.parser import LONGEST_DESCRIPTION
from musrec_desktop.ui.actions.describe import DescribeActions
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.properties import set_properties

_EXAMPLES = (
    "quiet Sunday morning, no vocals, 2 hours",
    "angry 90s guitars like this song",
    "running at 160 BPM, 40 minutes",
    "forgotten favourites for a road trip",
    "dinner party jazz, winding down",
)
_MOOD_ICONS = {
    "Calm": "leaf", "Happy": "smiley", "Energetic": "lightning", "Melancholy": "cloud-rain",
    "Dark": "ghost", "Romantic": "flower-lotus", "Focus": "brain", "Workout": "barbell",
    "Running": "person-simple-run", "Dinner": "fork-knife", "Party": "martini",
    "Sleep": "moon-stars",
}  # fmt: skip


class DescribeBox(QLineEdit):
    def __init__(self, actions: DescribeActions) -> None:
        super().__init__(maxLength=LONGEST_DESCRIPTION, clearButtonEnabled=True)
        set_properties(self, accessibleName="Describe a mix", minimumHeight=40)
        self.setPlaceholderText(f"Describe a mix: {random.choice(_EXAMPLES)}")
        self.addAction(icons.icon("magic-wand", "accent"), self.ActionPosition.LeadingPosition)
        self.returnPressed.connect(lambda: actions.describe(self.text()))


class MoodButtons(Flow):
    """Buttons that each open a mix for a mood or an activity."""

    def __init__(self, actions: DescribeActions) -> None:
        super().__init__()
        self.show_widgets(
            [
                button(name, partial(actions.describe, description), _MOOD_ICONS[name])
                for name, description in MOODS.items()
            ]
        )
