"""Writes a plan out, without the fields that hold their defaults."""

import re
from typing import Any

import yaml

from mimir.core.plans.plan import Plan

SYNCED_FILE = "mimir-plan.yaml"
SYNCED_MARK = "# The plan, kept in step by `mimir sync`"

# YAML's own line breaks, and a number in a form that PyYAML would leave bare but JSON reads.
_NEEDS_QUOTES = re.compile(r"[\x85\u2028\u2029]|\A-?\d+\.\d+[eE]\d+\Z")


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Several lines are written as a block, where YAML can read that back exactly."""
        style = '"' if _NEEDS_QUOTES.search(text) else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)  # type: ignore[no-any-return]


_Dumper.add_representer(str, _Dumper.represent_text)


def as_data(plan: Plan) -> dict[str, Any]:
    """The plan as plain data. Every task has the basic fields, even if empty, so that programs can rely on them."""
    data = plan.dump(exclude_defaults=True)
    always = {"id", "title", "description", "requirements", "verification_criteria", "status", "priority"}
    always |= {"parent", "dependencies", "files"}
    pairs = zip(plan.tasks, data.pop("tasks", ()), strict=True)
    tasks = [task.dump(include=always) | {"research": []} | rest for task, rest in pairs]
    return {"formatVersion": plan.format_version, "tasks": tasks} | data


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
