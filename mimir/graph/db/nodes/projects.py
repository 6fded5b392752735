"""A project, its keys and its records of what happened."""

from neomodel import ArrayProperty, BooleanProperty, IntegerProperty, StringProperty

from mimir.graph.db.nodes.base import MimirNode, id_property, time_property


class MimirProject(MimirNode):
    """Every write in a project takes this node's lock first."""

    unique = (("id",),)

    uid = id_property()
    title = StringProperty()
    description = StringProperty()
    review = BooleanProperty()
    approve_merges = BooleanProperty()
    allow_file_overlap = BooleanProperty()
    default_view = StringProperty()
    private_files = ArrayProperty(StringProperty())
    fingerprints = ArrayProperty(StringProperty())
    metadata = StringProperty()
    version = IntegerProperty()
    created_at = time_property()

    commits = IntegerProperty()
    writes = BooleanProperty()  # always false: see schema/0006_stop_release_0_1.cypher
    last_event = IntegerProperty()
    last_position = IntegerProperty()
    last_number = IntegerProperty()
    path_count = IntegerProperty()
    path_bytes = IntegerProperty()
    path_tokens = IntegerProperty()


class MimirKey(MimirNode):
    unique = (("id",), ("digest",))

    uid = id_property()
    digest = StringProperty()
    name = StringProperty()
    identity = StringProperty()
    issuers = ArrayProperty(StringProperty())  # the ids of the key that made it, and of that key's issuers
    retired = BooleanProperty()  # it was revoked by name, so no later key gets its identity
    role = StringProperty()
    expires_at = time_property()
    revoked_at = time_property()
    session_ends_at = time_property()  # only on a ticket that is not yet redeemed


class MimirEvent(MimirNode):
    uid = IntegerProperty(db_property="id")
    kind = StringProperty()
    actor = StringProperty()
    at = time_property()
    task_id = StringProperty()
    subject = StringProperty()
    attempt = IntegerProperty()
    from_status = StringProperty()
    to_status = StringProperty()


class MimirReceipt(MimirNode):
    """The result of a mutation, kept for a day in case the client never got it."""

    indexed = (("at",),)

    uid = id_property()
    result = StringProperty()
    task_id = StringProperty()  # a claim's has these two in place of a result
    attempt = IntegerProperty()
    at = time_property()


class MimirMigration(MimirNode):
    unique = (("id",),)

    uid = IntegerProperty(db_property="id")
    release = StringProperty()
    at = time_property()
