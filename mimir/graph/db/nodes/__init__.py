"""Every node and relationship that Mimir stores, declared once. Tests hold the migrations and Cypher to these.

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


def relationships() -> dict[tuple[str, str, str], set[str]]:
    """The properties of every kind of relationship, by the label at its start, its type and the label at its end."""
    found = {}
    for kind in declared():
        for link in kind.defined_properties(aliases=False, properties=False).values():
            link.lookup_node_class()
            about = link.definition
            properties = (
                about["model"].defined_properties(aliases=False, rels=False) if about["model"] else {}
            )
            names = {it.db_property or name for name, it in properties.items()}
            found[kind.__name__, about["relation_type"], about["node_class"].__name__] = names
    return found
