"""The ways to certify. Each name is a file here, with _ for -, that is a `family.Family`.

The list holds names and imports nothing, so that ``--help`` can show it without loading NumPy.
"""

NAMES = (
    "rademacher",
    "stability",
    "pac-bayes",
    "pac-bayes-prior",
    "deletion",
    "holdout",
)
