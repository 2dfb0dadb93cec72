"""Multi-task learners whose every fit says how far from optimal it is.

The public names are listed in ``__init__.pyi``. Each is imported on first use.
"""

import lazy_loader

from . import _old_pickles  # noqa: F401 (it registers the module names that old pickles hold)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
