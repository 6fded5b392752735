"""Mimir: the shared memory of a team of coding agents.

Only the names in `__all__` are public. They are listed in `__init__.pyi`, and each is imported on first use,
to keep commands quick to start.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
