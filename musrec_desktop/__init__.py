"""musrec: a desktop player and recommender for your own music."""

import sys

if sys.platform == "win32":  # here, because every worker process needs it too
    from musrec_desktop.windows import allow_long_paths

    allow_long_paths()
