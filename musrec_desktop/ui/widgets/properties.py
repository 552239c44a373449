"""Setting Qt properties by name."""

from typing import TypeVar

from PySide6.QtCore import QObject

Target = TypeVar("Target", bound=QObject)


def set_properties(target: Target, **properties: object) -> Target:
    """Set Qt properties and return the target. Constructors' type stubs omit inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(f"{type(target).__name__} has no property {name} for {value!r}")
    return target
