"""Looking through the pipelines and searches around an estimator."""

from collections.abc import Iterator, Mapping
from typing import Any

from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

# Searches have no public base class. All of them, the halving ones too, have these parameters.
_SEARCH_PARAMETERS = {"estimator", "cv", "scoring", "refit"}


def _is_search(model: Any) -> bool:
    return (
        hasattr(model, "get_params") and model.get_params(deep=False).keys() >= _SEARCH_PARAMETERS
    )


def parts(model: Any) -> Iterator[Any]:
    """`model` and every estimator in it, also in a search's grid, but none inside a frozen one."""
    if isinstance(model, Mapping):
        yield from parts(list(model.values()))
    elif isinstance(model, list | tuple):
        for item in model:
            yield from parts(item)
    elif hasattr(model, "get_params") and not isinstance(model, type):
        yield model
        if not isinstance(model, FrozenEstimator):
            yield from parts(model.get_params(deep=False))


def frozen_parts(model: Any) -> list[Any]:
    """The parts of `model` that were trained elsewhere."""
    return [part for part in parts(model) if isinstance(part, FrozenEstimator)]


def layers(model: Any) -> list[Any]:
    """The pipelines and searches from the outside in, and last the estimator that they hold."""
    if isinstance(model, Pipeline):
        return [model, *layers(model[-1])]
    if _is_search(model):
        return [model, *layers(model.estimator)]
    return [model]


def searches(model: Any) -> list[Any]:
    """The searches among the `layers`."""
    return [layer for layer in layers(model) if _is_search(layer)]


def innermost(model: Any) -> Any:
    """The estimator inside all pipelines and searches."""
    return layers(model)[-1]


def last_step(model: Any) -> Any:
    """The estimator itself, or the one at the end of a pipeline."""
    return last_step(model[-1]) if isinstance(model, Pipeline) else model


def takes_tasks(model: Any) -> bool:
    """Whether one fit, with ``tasks=``, learns all tasks."""
    inner = innermost(model)
    if isinstance(inner, FrozenEstimator):
        return takes_tasks(inner.estimator)
    return has_fit_parameter(inner, "tasks")


def gives_scores(model: Any) -> bool:
    """Whether it has more to say of a row than its class."""
    return any(hasattr(last_step(model), name) for name in ("decision_function", "predict_proba"))


def for_innermost(model: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The `keywords` so named that the ``fit`` of `model` hands them to its `innermost`."""
    pipelines = [layer for layer in layers(model) if isinstance(layer, Pipeline)]
    prefix = "".join(f"{pipeline.steps[-1][0]}__" for pipeline in pipelines)
    return {prefix + name: value for name, value in keywords.items()}


def ask_with_tasks(model: Any, method: str, X: Any, tasks: Any, **keywords: Any) -> Any:
    """Call a method of a fitted multi-task model. Its wrappers would not pass the ids on."""
    if isinstance(model, FrozenEstimator):
        return ask_with_tasks(model.estimator, method, X, tasks, **keywords)
    if _is_search(model):
        return ask_with_tasks(model.best_estimator_, method, X, tasks, **keywords)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            if step not in (None, "passthrough"):
                X = step.transform(X)
        return ask_with_tasks(model[-1], method, X, tasks, **keywords)
    return getattr(model, method)(X, tasks=tasks, **keywords)
