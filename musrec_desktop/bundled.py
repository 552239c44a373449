"""Where the files that come with musrec are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel has them inside the package, and a checkout beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
