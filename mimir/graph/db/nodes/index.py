"""The code index. A file is on the whitelist while it has a content."""

from neomodel import ArrayProperty, AsyncRelationshipTo, BooleanProperty, IntegerProperty, StringProperty

from mimir.graph.db.nodes.base import MimirNode, id_property, time_property


class MimirWhitelist(MimirNode):
    uid = id_property()  # the project's
    root = StringProperty()
    checkout = StringProperty()
    commit = StringProperty()
    test_command = StringProperty()
    include = ArrayProperty(StringProperty())
    exclude = ArrayProperty(StringProperty())
    skipped = StringProperty()
    file_count = IntegerProperty()
    line_count = IntegerProperty()
    symbol_count = IntegerProperty()
    indexed_at = time_property()
    complete = BooleanProperty()


class MimirContent(MimirNode):
    """A file's text, and what follows from it."""

    unique = (("project", "path"),)

    path = StringProperty()
    sha256 = StringProperty()
    format = IntegerProperty()
    linked = BooleanProperty()  # false until its imports and references are relationships
    language = StringProperty()
    purpose = StringProperty()
    line_count = IntegerProperty()
    symbol_count = IntegerProperty()
    term_count = IntegerProperty()  # distinct ones
    imports = StringProperty()
    references = StringProperty()
    outline = StringProperty()
    text = StringProperty()

    scope = StringProperty()  # the project, as one search term
    terms = StringProperty()
    names = StringProperty()
    defines = StringProperty()
    place = StringProperty()


class MimirSymbol(MimirNode):
    unique = (("project", "shortName", "id"),)

    uid = id_property()
    name = StringProperty()
    short_name = StringProperty()
    kind = StringProperty()
    start_line = IntegerProperty()
    end_line = IntegerProperty()

    references = AsyncRelationshipTo("MimirSymbol", "REFERENCES")
