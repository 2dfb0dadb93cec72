"""The kinds of model. Only this folder asks for a model's type.

Each name is a file here whose ``LEARNER`` is a `base.Learner`. A model gets the first that accepts
it, and the last accepts any.
"""

NAMES = (
    "kernel",
    "linear",
    "ridge",
    "unit_rows",
    "scikit_learn",
)
