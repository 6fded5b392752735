"""Every node and relationship that Mimir stores, declared once. A test holds the migrations to these.

Labels start with `Mimir`, so that no constraint, index or query reaches a database's other nodes.
"""

import pkgutil
from importlib import import_module

from mimir.graph.db.nodes.base import MimirNode


def declared() -> list[type[MimirNode]]:
    """Every kind of node, from every module in this package."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return MimirNode.kinds
