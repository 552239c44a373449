"""The window. No other package imports Qt."""

import os

# Qt's multimedia chatters as it loads, before any code of ours could stop it.
os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia.*=false")
