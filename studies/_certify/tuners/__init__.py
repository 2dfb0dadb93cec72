"""The ways to choose a model's settings. Each name is a file here that is a `request.Tuner`.

The files are imported on use, so that ``--help`` can show the names without loading NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .request import Tuner

NAMES = (
    "accuracy",
    "rademacher",
    "stability",
    "none",
)


def named(name: str) -> "Tuner":
    return import_module(f"{__name__}.{name.replace('-', '_')}")


def every() -> list["Tuner"]:
    return [named(name) for name in NAMES]
