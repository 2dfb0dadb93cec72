"""What the certified models that earlier releases pickled need, to open as today's.

A pickle names each class by its module. This module stands in for those that have moved, and
imports their successors only when such a pickle is opened.
"""

import sys
from pkgutil import resolve_name
from typing import Any

_MOVED_MODULES = ("per_task", "protocols.averaged", "new_tasks", "trainer")


def register() -> None:
    """Answer to the names of the modules that have moved."""
    for module in _MOVED_MODULES:
        sys.modules[f"studies._certify.{module}"] = sys.modules[__name__]


def _today(name: str) -> Any:
    return resolve_name(f"studies._certify.{name}")


def _become(old: object, new: object) -> None:
    """Pickle has already handed out `old`, so it must change in place."""
    vars(old).update(vars(new))
    old.__class__ = type(new)


def __getattr__(name: str) -> Any:
    if name == "PerTask":
        return _today("learners.per_task:PerTask")
    raise AttributeError(name)


def upgraded_model(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a `CertifiedModel`, from those of any release."""
    state = {"_y_range": None, "_classes": None, "_tasks": None} | state
    y_bound = state.pop("_y_bound", None)
    if state["_y_range"] is None and state["_pairs"] is None and state["_classes"] is None:
        state["_y_range"] = (-y_bound, y_bound)
    if state["_tasks"] is None:
        state["_tasks"] = state["estimator"].tasks_
    state["_constants"] = state.get("_constants") or {}
    return state


class Averaged:
    """The predictor of progressive validation in version 0.2."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        average = _today("learners.average:Average")
        _become(self, average(state["models"], state["weights"], state["tasks"]).predictor())


class Trainer:
    """The rows and the settings that an `Adapter` of version 0.2 holds."""


class Adapter:
    """What learned a new task in version 0.2."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        trainer = vars(state["trainer"])
        settings = {
            name: trainer.pop(name) for name in ("scale", "kappa", "seed", "balanced", "ranks")
        }
        rows = {name: trainer[name] for name in ("tasks", "y", "pairs", "classes", "y_range")}
        new = _today("learners.new_task:NewTaskLearner")(
            data=_today("rows.task_rows:TaskRows")(**rows),
            model=state["model"],
            settings=_today("learners.base:FitSettings")(**settings),
            train=state["train"],
            reference=state["aside"],
        )
        _become(self, new)
