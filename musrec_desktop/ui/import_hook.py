"""Importing this removes PySide's hook for `from __feature__ import`, which musrec does not use.

The hook reads and keeps the source of every module that is imported: 25 MB, and 0.1 s of the start.
"""

import builtins

import PySide6.QtCore  # noqa: F401

builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)
