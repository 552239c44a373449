"""The window. No other package imports Qt."""

import builtins
from importlib import import_module

# For `from __feature__`, which musrec never uses, PySide reads and keeps the source of every module
# that is imported after it. That costs 20 MB, and a tenth of a second at the start.
_plain_import = builtins.__import__
import_module("PySide6.QtCore")
builtins.__import__ = _plain_import
