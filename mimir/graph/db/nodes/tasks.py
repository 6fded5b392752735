"""Tasks, and what they touch, are informed by and are attempted in."""

from neomodel import (
    ArrayProperty,
    AsyncRelationshipTo,
    AsyncStructuredRel,
    BooleanProperty,
    IntegerProperty,
    StringProperty,
)

from mimir.graph.db.nodes.base import MimirNode, id_property, size_property, time_property
from mimir.graph.db.nodes.index import TopLevelReference
from mimir.graph.db.projections import SIZED


class Ordered(AsyncStructuredRel):
    position = IntegerProperty()


class Spoke(Ordered):
    """A link between tasks. Its index lists a hub's neighbours in order, however many there are."""

    hub = StringProperty(db_property="mimirHub")  # project/id of the task that it points at
    spoke = StringProperty(db_property="mimirSpoke")  # id of the task that it comes from


class Shows(Ordered):
    """One file of a composition. As a link it follows a renamed file, and goes when its owner does."""

    view = StringProperty()
    base = StringProperty()
    slices = StringProperty()


class Written:
    """What tasks, notes and saved subgraphs have in common."""

    uid = id_property()
    title = StringProperty()
    position = IntegerProperty()
    version = IntegerProperty()
    created_at = time_property()
    updated_at = time_property()
    id_size = size_property()
    leaf_size = size_property()  # as a leaf of a subgraph


class Searchable:
    """The fields of the full-text index."""

    audience = StringProperty()
    title_terms = StringProperty()
    terms = StringProperty()


class MimirTask(Written, Searchable, MimirNode):
    indexed = (("project", "position"), ("project", "status"), ("project", "queue", "rank"))

    description = StringProperty()
    requirements = StringProperty()
    original_requirements = StringProperty()
    verification_criteria = StringProperty()
    share_criteria = BooleanProperty()
    allow_empty = BooleanProperty()
    priority = StringProperty()
    worker_role = StringProperty()
    qc_role = StringProperty()
    metadata = StringProperty()
    review_terms = StringProperty()  # searched for QC and the PM only

    status = StringProperty()
    stage = StringProperty()
    queue = StringProperty()  # the stage that can be claimed now, if any
    rank = IntegerProperty()  # its place in that queue
    max_retries = IntegerProperty()
    tries_spent = IntegerProperty()
    free_tries = IntegerProperty()
    text_revision = IntegerProperty()
    amendments = ArrayProperty(StringProperty())  # each as JSON, so that Cypher can add one
    accepted_decisions = ArrayProperty(StringProperty())
    reviews_lapsed = IntegerProperty()
    attempt_number = IntegerProperty()
    last_attempt = IntegerProperty()
    worker_output = StringProperty()
    question = StringProperty()
    answers = StringProperty()
    remarks = ArrayProperty(StringProperty())
    feedback = StringProperty()
    issues = ArrayProperty(StringProperty())
    required_fixes = ArrayProperty(StringProperty())

    node_size = size_property()  # as a node of a subgraph, with an empty status
    error_context_size = size_property()
    vars().update({f"{name}_size": size_property() for name in SIZED})  # each field that a worker is spared

    depends_on = AsyncRelationshipTo("MimirTask", "DEPENDS_ON", model=Spoke)
    subtask_of = AsyncRelationshipTo("MimirTask", "SUBTASK_OF", model=Spoke)
    touches = AsyncRelationshipTo("MimirFile", "TOUCHES", model=Ordered)
    shows = AsyncRelationshipTo("MimirFile", "SHOWS", model=Shows)
    holds = AsyncRelationshipTo("MimirFile", "HOLDS")  # the files that it touches, while it is under way
    notes = AsyncRelationshipTo("MimirNote", "INFORMED_BY")
    subgraphs = AsyncRelationshipTo("MimirSubgraph", "INFORMED_BY")


class MimirNote(Written, Searchable, MimirNode):
    indexed = (("project", "position"), ("project", "kind"))

    kind = StringProperty()
    text = StringProperty()
    shared_with = ArrayProperty(StringProperty())
    metadata = StringProperty()
    tasks = ArrayProperty(StringProperty())  # that a rule names, whether or not they exist
    paths = ArrayProperty(StringProperty())
    superseded = StringProperty()
    source = StringProperty()
    private_digest = StringProperty()  # of its text as the index would hold it, unless every role may read it
    size = size_property()  # as an item of the PM's context

    governs = AsyncRelationshipTo("MimirTask", "GOVERNS")


class MimirSubgraph(Written, MimirNode):
    indexed = (("project", "position"),)

    description = StringProperty()

    tasks = AsyncRelationshipTo("MimirTask", "INCLUDES", model=Ordered)
    files = AsyncRelationshipTo("MimirFile", "INCLUDES", model=Ordered)
    notes = AsyncRelationshipTo("MimirNote", "INCLUDES", model=Ordered)
    subgraphs = AsyncRelationshipTo("MimirSubgraph", "INCLUDES", model=Ordered)


class MimirImport(MimirNode):
    """What one file gave when it was last imported. It outlasts the tasks, so that a deleted one stays deleted."""

    uid = id_property()
    data = StringProperty()


class MimirFile(MimirNode):
    """A path. It lasts while something links to it, or for good if it was added by hand."""

    unique = (("project", "path"),)

    path = StringProperty()
    kept = BooleanProperty()
    id_size = size_property()
    leaf_size = size_property()

    content = AsyncRelationshipTo("mimir.graph.db.nodes.index.MimirContent", "HAS_CONTENT")
    defines = AsyncRelationshipTo("mimir.graph.db.nodes.index.MimirSymbol", "DEFINES")
    imports = AsyncRelationshipTo("MimirFile", "IMPORTS")
    references = AsyncRelationshipTo(
        "mimir.graph.db.nodes.index.MimirSymbol", "REFERENCES", model=TopLevelReference
    )


class MimirAttempt(Searchable, MimirNode):
    """One lease. It is live while it has `expires_at`."""

    unique = (("project", "taskId", "id"),)
    indexed = (("expiresAt",),)

    uid = IntegerProperty(db_property="id")
    task_id = StringProperty()
    stage = StringProperty()
    attempt_number = IntegerProperty()
    revision = IntegerProperty()
    agent = StringProperty()
    key = StringProperty()  # the id of the key that claimed it
    outcome = StringProperty()
    started_at = time_property()
    ended_at = time_property()
    token = StringProperty()
    agent_token = StringProperty()
    agent_key = StringProperty()  # its digest
    lease_seconds = IntegerProperty()
    expires_at = time_property()
    output = StringProperty()
    decisions = ArrayProperty(StringProperty())
    change = StringProperty()
    verdict = StringProperty()
    reason = StringProperty()
    commit = StringProperty()
    run = StringProperty()
    steps = StringProperty()  # the end of its log, while it runs

    of = AsyncRelationshipTo("MimirTask", "OF")
    ran = AsyncRelationshipTo("mimir.graph.db.nodes.memory.MimirConversation", "RAN")
    made = AsyncRelationshipTo("mimir.graph.db.nodes.history.MimirCommit", "MADE")
