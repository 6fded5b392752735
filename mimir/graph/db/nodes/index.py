"""The code index. A file is on the whitelist while it has a content."""

from neomodel import (
    ArrayProperty,
    AsyncRelationshipTo,
    AsyncStructuredRel,
    BooleanProperty,
    IntegerProperty,
    StringProperty,
)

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
    rescan = StringProperty()
    rescan_at = time_property()
    stale_sources = ArrayProperty(StringProperty())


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
    namespace = StringProperty()  # its symbols' ids and the fields of its `Namespace`
    references = StringProperty()  # its `Uses`
    questions = StringProperty()  # what was asked about other files to link it
    fingerprint = IntegerProperty()  # of the answers
    outline = StringProperty()
    text = StringProperty()

    scope = StringProperty()  # the project, as one search term
    terms = StringProperty()
    names = StringProperty()
    defines = StringProperty()
    place = StringProperty()


class Reference(AsyncStructuredRel):
    certain = BooleanProperty()  # false for a guess by name


class TopLevelReference(Reference):
    """A use in a statement that is outside every symbol."""

    line = IntegerProperty()
    end_line = IntegerProperty(db_property="endLine")


class MimirSymbol(MimirNode):
    unique = (("project", "shortName", "id"),)

    uid = id_property()
    name = StringProperty()
    short_name = StringProperty()
    kind = StringProperty()
    start_line = IntegerProperty()
    end_line = IntegerProperty()
    test = BooleanProperty()

    references = AsyncRelationshipTo("MimirSymbol", "REFERENCES", model=Reference)
    extends = AsyncRelationshipTo("MimirSymbol", "EXTENDS")
    implements = AsyncRelationshipTo("MimirSymbol", "IMPLEMENTS")
    overrides = AsyncRelationshipTo("MimirSymbol", "OVERRIDES")
