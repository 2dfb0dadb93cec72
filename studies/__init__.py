"""Studies that join data, models and formulas, each with a frozen result.

The public names are listed in ``__init__.pyi``. Each is imported on first use.
"""

import lazy_loader

from . import _old_pickles

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
_old_pickles.register()
