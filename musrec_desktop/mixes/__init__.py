"""Lists of tracks from a fitted model: more like this, radio, journeys, For you and the map."""
