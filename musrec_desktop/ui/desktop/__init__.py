"""Desktop integration: media keys, logging out, and a second launch."""
