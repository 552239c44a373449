"""The moods and activities that are offered ready-made: each one's description, by its name."""

MOODS = {
    "Calm": "calm",
    "Happy": "happy",
    "Energetic": "energetic",
    "Melancholy": "melancholy",
    "Dark": "dark",
    "Romantic": "romantic",
    "Focus": "focus, 1 hour",
    "Workout": "workout, 45 minutes",
    "Running": "running, 45 minutes",
    "Dinner": "dinner, 2 hours",
    "Party": "party, 2 hours",
    "Sleep": "sleep, winding down, 45 minutes",
}
