"""The sources of the catalogue. Each is a module or a folder that defines `PAPER`."""

import importlib

from .._claims.paper import Paper

_KEYS = (
    "li2014",
    "zhang2015",
    "bousquet2002",
    "maurer2006",
    "cortes2010",
    "kakade2012",
    "maurer2012",
    "pontil2013",
    "mtlbounds",  # last, so that printed statements come first in every list
)
PAPERS: dict[str, Paper] = {k: importlib.import_module(f"{__name__}.{k}").PAPER for k in _KEYS}
