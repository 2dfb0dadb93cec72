"""The ways to choose a model's settings. Each name is a file here with a function ``tune``.

It takes a `request.Request` and returns a `request.Tuned`. The list imports nothing, so that
``--help`` can show it without loading NumPy.
"""

NAMES = (
    "accuracy",
    "rademacher",
    "stability",
)
