"""What every node class shares."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from neomodel import (
    ArrayProperty,
    AsyncStructuredNode,
    DateTimeNeo4jFormatProperty,
    IntegerProperty,
    StringProperty,
)
from neomodel.properties import Property
from pydantic.alias_generators import to_camel


class MimirNode(AsyncStructuredNode):
    """Declares a node's properties and converts values for them. All writes go through cypher/,
    because neomodel's `save()` rewrites every property and commits on its own.
    """

    __abstract_node__ = True

    kinds: ClassVar[list[type["MimirNode"]]] = []
    unique: ClassVar[tuple[tuple[str, ...], ...]] = (("project", "id"),)
    indexed: ClassVar[tuple[tuple[str, ...], ...]] = ()
    _properties: ClassVar[dict[str, Property[Any]]]

    project = StringProperty()

    def __init_subclass__(cls) -> None:
        cls._properties = cls.defined_properties(aliases=False, rels=False)
        for name, declared in cls._properties.items():
            declared.db_property = declared.db_property or to_camel(name)
        MimirNode.kinds.append(cls)

    @classmethod
    def stored_names(cls) -> set[str]:
        return {declared.db_property or name for name, declared in cls._properties.items()}

    @classmethod
    def stored(cls, **values: Any) -> dict[str, Any]:
        """Just these properties, as Neo4j holds them. Unlike `deflate`, it fails on an undeclared one."""
        converted = {}
        for name, value in values.items():
            declared = cls._properties[name]
            value = value.astimezone(UTC) if isinstance(value, datetime) else value
            converted[declared.db_property or name] = None if value is None else declared.deflate(value)
        return converted


def id_property() -> StringProperty:
    """neomodel keeps the attribute `id` for itself, so classes call theirs `uid`."""
    return StringProperty(db_property="id")


def size_property() -> ArrayProperty:
    """[bytes, tokens] of some JSON, measured when it is stored so that Cypher can add sizes up."""
    return ArrayProperty(IntegerProperty())


def time_property() -> DateTimeNeo4jFormatProperty:
    return DateTimeNeo4jFormatProperty()
