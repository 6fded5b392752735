"""Gathers the digests that release 0.1.0 kept on each imported node.

It did not record their files, so they count as from Mimir's own format until a file whose tasks agree takes them over.
"""

import json

from pydantic.alias_generators import to_camel
from pydantic_core import to_jsonable_python

from mimir.core.plans.imports import Imported, digest
from mimir.core.work.notes import NewNote
from mimir.core.work.subgraphs import NewSubgraph
from mimir.core.work.tasks import NewTask
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Transaction
from mimir.graph.plans import imports
from mimir.graph.work.task_writer import LABELS


async def migrate(tx: Transaction) -> None:
    file = Imported()
    for kind, model in (("task", NewTask), ("note", NewNote), ("subgraph", NewSubgraph)):
        optional = {name: it for name, it in model.model_fields.items() if not it.is_required()}
        defaults = {name: digest(to_jsonable_python(it.get_default())) for name, it in optional.items()}
        for row in await tx.run(statement("plans/imports/take_digests", label=LABELS[kind])):
            given = {
                f"#{to_camel(name)}": it
                for name, it in json.loads(row["digests"]).items()
                if it != defaults.get(name)
            }
            file.records[f"{kind} {row['id']}"] = {"id": row["id"]} | given
    if file.records:
        await imports.save(tx, [file])
