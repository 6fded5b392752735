from pathlib import Path

import pytest

from mimir.core.plans.formats import parse_plan, read_plan
from mimir.core.plans.serialization import as_data, as_yaml

SAMPLES = Path(__file__).parents[1] / "core" / "plans" / "samples"
REAL = Path(__file__).parents[3] / "shared" / "plans"
PLANS = [
    *SAMPLES.iterdir(),
    *(path for tool in ("taskmaster", "beads", "speckit") for path in REAL.glob(f"{tool}/*")),
]


@pytest.mark.parametrize("path", sorted(PLANS), ids=lambda path: path.name)
def test_a_plan_imports_twice_and_its_export_gives_the_same_project(path, admin, connect, project):
    plan, repair = (read := read_plan(path)).plan, read.needs_repair
    assert admin.plan_import(plan, repair=repair).created == [task.id for task in plan.tasks]
    again = admin.plan_import(plan, repair=repair)
    assert (again.unchanged, again.notes) == (len(plan.tasks), 0)

    exported = admin.plan_export()
    reading = parse_plan(as_yaml(as_data(exported)))
    copy = connect(project=f"{project}-copy")
    assert reading.repairs == copy.plan_import(reading.plan).repairs == []
    assert copy.plan_export() == exported
