"""Conversations with their messages, usage and cuts, and memories."""

from neomodel import (
    ArrayProperty,
    AsyncRelationshipTo,
    BooleanProperty,
    FloatProperty,
    IntegerProperty,
    StringProperty,
)

from mimir.graph.db.nodes.base import MimirNode, id_property, time_property
from mimir.graph.db.nodes.tasks import MimirFile, MimirTask, Shows


class MimirConversation(MimirNode):
    indexed = (("project", "position"),)

    uid = id_property()
    owner = StringProperty()
    title = StringProperty()
    shared_with = ArrayProperty(StringProperty())
    model = StringProperty()
    budget = IntegerProperty()
    tokenizer = StringProperty()
    assumptions = ArrayProperty(StringProperty())
    warn_at = FloatProperty()
    critical_at = FloatProperty()
    checkpoint_at = FloatProperty()
    auto_checkpoint = BooleanProperty()
    checkpoint_every = IntegerProperty()
    keep_iterations = IntegerProperty()

    iteration = IntegerProperty()
    tokens = IntegerProperty()
    overhead = IntegerProperty()
    checkpoint = StringProperty()
    checkpoint_iteration = IntegerProperty()
    messages_stored = IntegerProperty()
    messages_archived = IntegerProperty()
    peak_tokens = IntegerProperty()
    tokens_saved = IntegerProperty()
    latest = StringProperty()
    position = IntegerProperty()
    created_at = time_property()
    updated_at = time_property()

    about = AsyncRelationshipTo(MimirTask, "ABOUT")
    shows = AsyncRelationshipTo(MimirFile, "SHOWS", model=Shows)


class MimirMessage(MimirNode):
    """Never changed, but for being archived."""

    unique = (("project", "conversationId", "id"),)
    indexed = (("project", "conversationId", "archived"),)

    uid = IntegerProperty(db_property="id")
    conversation_id = StringProperty()
    message = StringProperty()
    author = StringProperty()
    external_id = StringProperty()
    iteration = IntegerProperty()
    position = IntegerProperty()
    tokens = IntegerProperty()
    derived = BooleanProperty()
    archived = BooleanProperty()
    archived_by = IntegerProperty()
    at = time_property()

    conversation = AsyncRelationshipTo(MimirConversation, "IN")


class MimirUsage(MimirNode):
    unique = (("project", "conversationId", "id"),)

    uid = IntegerProperty(db_property="id")
    conversation_id = StringProperty()
    iteration = IntegerProperty()
    kind = StringProperty()
    tokens = IntegerProperty()
    change = IntegerProperty()
    steps = StringProperty()
    at = time_property()

    conversation = AsyncRelationshipTo(MimirConversation, "IN")


class MimirCut(MimirNode):
    """Its holder is a stored conversation, or else the agent that cut it."""

    unique = (("project", "id", "holder"),)

    uid = id_property()
    holder = StringProperty()
    owner = StringProperty()
    conversation_id = StringProperty()
    text = StringProperty()

    conversation = AsyncRelationshipTo(MimirConversation, "IN")


class MimirMemory(MimirNode):
    """Only a current one has a slot, marks and terms."""

    unique = (("project", "id"), ("project", "owner", "slot"))
    indexed = (("project", "position"), ("project", "kind", "about"), ("project", "about", "key"))

    uid = id_property()
    owner = StringProperty()
    text = StringProperty()
    kind = StringProperty()
    about = StringProperty()
    key = StringProperty()
    source = StringProperty()
    task_id = StringProperty()
    files = ArrayProperty(StringProperty())
    shared_with = ArrayProperty(StringProperty())
    times = IntegerProperty()
    position = IntegerProperty()
    created_at = time_property()
    superseded_at = time_property()

    slot = StringProperty()
    marks = StringProperty()
    terms = StringProperty()

    task = AsyncRelationshipTo(MimirTask, "ABOUT")
