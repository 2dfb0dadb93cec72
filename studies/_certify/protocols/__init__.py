"""How rows are used for training and for the bound.

Each name is a file here, with _ for -, that is a `training.ValidationProtocol`. The files are
imported on use, so that ``--help`` can show the names without loading NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .training import ValidationProtocol

NAMES = (
    "holdout",
    "pick-to-learn",
    "progressive",
)


def named(name: str) -> "ValidationProtocol":
    return import_module(f"{__name__}.{name.replace('-', '_')}")


def every() -> list["ValidationProtocol"]:
    return [named(name) for name in NAMES]
