"""Context presets and view presets."""

from neomodel import AsyncRelationshipTo, StringProperty

from mimir.graph.db.nodes.base import MimirNode, id_property
from mimir.graph.db.nodes.tasks import MimirFile, Shows


class MimirPreset(MimirNode):
    uid = id_property()
    description = StringProperty()

    shows = AsyncRelationshipTo(MimirFile, "SHOWS", model=Shows)


class MimirViewPreset(MimirNode):
    uid = id_property()
    pattern = StringProperty()
    view = StringProperty()
    base = StringProperty()
    slices = StringProperty()
