"""The box in which a mix is described, and buttons for ready-made descriptions."""

import random
from functools import partial

from PySide6.QtWidgets import QLineEdit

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
_PRESETS = [
    ("Calm", "calm", "leaf"),
    ("Happy", "happy", "smiley"),
    ("Energetic", "energetic", "lightning"),
    ("Melancholy", "melancholy", "cloud-rain"),
    ("Dark", "dark", "ghost"),
    ("Romantic", "romantic", "flower-lotus"),
    ("Focus", "focus, 1 hour", "brain"),
    ("Workout", "workout, 45 minutes", "barbell"),
    ("Running", "running, 45 minutes", "person-simple-run"),
    ("Dinner", "dinner, 2 hours", "fork-knife"),
    ("Party", "party, 2 hours", "martini"),
    ("Sleep", "sleep, winding down, 45 minutes", "moon-stars"),
]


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
                button(name, partial(actions.describe, description), icon)
                for name, description, icon in _PRESETS
            ]
        )
