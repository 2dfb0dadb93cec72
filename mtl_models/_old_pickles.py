"""What the estimators that earlier releases pickled need in order to load."""

import sys
from typing import Any

_RENAMED_FIELDS = {"pulls": "duals", "sharpness": "inverse_smoothing"}


class Solution:
    """The warm start of a linear model of version 0.1. It loads as a `LinearSolution`."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Imported here, so that importing the package does not load the solvers.
        from ._linear.solvers.problem import LinearSolution

        vars(self).update({_RENAMED_FIELDS.get(name, name): value for name, value in state.items()})
        object.__setattr__(self, "__class__", LinearSolution)


# The first is its module in version 0.1, the second in such a model that version 0.2 saved again.
sys.modules["mtl_models._solvers.linear_problem"] = sys.modules[__name__]
sys.modules["mtl_models._solvers"] = sys.modules[__name__]
