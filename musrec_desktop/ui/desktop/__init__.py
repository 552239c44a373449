"""Living among other programs: media keys, and a second launch."""
