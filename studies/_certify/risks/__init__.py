"""What can be bounded. Each name is a file here, with _ for -, whose ``RISK`` is a `base.Risk`.

The files are imported on use, so that ``--help`` can show the names without loading NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ..._core.errors import InputError

if TYPE_CHECKING:
    from .base import Risk

NAMES = (
    "error",
    "balanced-error",
    "auc",
    "mse",
    "mae",
)


def named(name: str) -> type["Risk"]:
    """The kind of risk that users call `name`."""
    if not isinstance(name, str) or name not in NAMES:
        raise InputError(f"risk must be one of {', '.join(NAMES)}; not {name!r}")
    kind: type[Risk] = import_module(f"{__name__}.{name.replace('-', '_')}").RISK
    return kind


def of_report(description: str) -> type["Risk"]:
    """The kind of risk that a report has stored as `Risk.description`."""
    for kind in map(named, NAMES):
        if description.startswith(kind.title):
            return kind
    raise InputError(f"the risk {description!r} needs a later release of mtlbounds")
