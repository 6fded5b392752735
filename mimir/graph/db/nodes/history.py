"""Commits: those of the repository's own history, and those that attempts made."""

from neomodel import ArrayProperty, AsyncRelationshipTo, BooleanProperty, StringProperty

from mimir.graph.db.nodes.base import MimirNode, id_property, time_property
from mimir.graph.db.nodes.tasks import Searchable


class MimirCommit(Searchable, MimirNode):
    """It holds the names of what it changed, so it outlives the index. Its links lead to what is still there."""

    indexed = (("project", "taskId"), ("project", "unreadFrom"))

    uid = id_property()  # its hash
    message = StringProperty()
    author = StringProperty()
    at = time_property()
    task_id = StringProperty()
    accepted = BooleanProperty()  # merged, or in the history that was indexed
    unread_from = StringProperty()  # a submission's base, until a scan has read its commits from git
    paths = ArrayProperty(StringProperty())  # with the names that those files were given later
    symbols = ArrayProperty(StringProperty())  # each as its path, a line break and its name

    files_changed = AsyncRelationshipTo("mimir.graph.db.nodes.tasks.MimirFile", "CHANGED")
    symbols_changed = AsyncRelationshipTo("mimir.graph.db.nodes.index.MimirSymbol", "CHANGED")
