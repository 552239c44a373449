"""An open library and its player, without Qt. Every front end is built on it."""
