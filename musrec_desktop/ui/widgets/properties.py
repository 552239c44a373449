"""Setting Qt properties by name."""

from typing import TypeVar

from PySide6.QtCore import QObject

Target = TypeVar("Target", bound=QObject)


def set_properties(target: Target, **properties: object) -> Target:
    """Sets Qt properties. Constructors take them too, but the type stubs omit inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(f"{type(target).__name__} has no property {name} for {value!r}")
    return target
