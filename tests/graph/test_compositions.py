"""Compositions, presets and the code in briefings, on a small indexed folder."""

import pytest

from mimir import CompositionChange, Indexer, Owner, ProjectPatch, ReadRequest, Refused, ViewPreset
from mimir.core.text.tokens import count_tokens
from tests.support.documents import CART

CHECKOUT = "from cart import Cart\n\n\ndef charge(cart: Cart):\n    return gateway.pay(cart.total())\n"
SUMS = {"path": "cart.py", "base": "name", "slices": [{"startLine": 11, "endLine": 12, "tag": "bug"}]}
A, B, PRESET = Owner(id="a"), Owner(id="b"), Owner(kind="preset", id="p")


@pytest.fixture
def root(tmp_path, admin, add):
    folder = tmp_path / "shop"
    folder.mkdir()
    for name, text in {
        "cart.py": CART,
        "checkout.py": CHECKOUT,
        "README.md": "# Shop\n\nIt sells.\n",
    }.items():
        (folder / name).write_text(text)
    Indexer(admin).index(folder)
    add("a")
    add("b")
    return folder


@pytest.fixture
def rescan(admin):
    return Indexer(admin).refresh


def edit(client, owner=A, **edits):
    return client.composition_update(owner, CompositionChange.parse(edits))


def views(composition):
    return [(file.path, "missing" if file.missing else file.view) for file in composition.files]


def test_the_whitelist_puts_no_file_in_a_composition(root, pm):
    assert pm.composition(A).dump(exclude={"version"}) == {
        "owner": A.dump(),
        "files": [],
        "total": {"lines": 0, "symbols": 0, "tokens": 0},
    }


def test_sizes_are_those_of_the_briefing(root, pm, worker):
    composition = edit(pm, put=[{"path": "cart.py", "view": "sig"}, {"path": "checkout.py"}])
    parts = [part for part in worker.task_briefing("a").parts if part.section == "chosen files" and part.name]
    assert [(part.name, part.tokens) for part in parts] == [
        (it.path, it.size.tokens) for it in composition.files
    ]
    assert composition.total.dump() == {
        "lines": 9,
        "symbols": 5,
        "tokens": sum(part.tokens for part in parts),
    }
    assert worker.composition_text(A).text.endswith("".join(part.text for part in parts))
    inspected = worker.file_views("cart.py")
    assert (inspected.text, inspected.sizes) == (CART, composition.files[0].sizes)
    assert [each.start_line for each in inspected.sig_ranges] == [6, 9, 15, 19]


def test_a_subtask_inherits_and_its_own_view_wins(root, pm, add):
    add("a.1", parent="a")
    edit(pm, put=[{"path": "cart.py"}, {"path": "checkout.py"}])
    own = edit(pm, Owner(id="a.1"), put=[{"path": "checkout.py", "view": "sig"}])
    assert [(it.path, it.view, it.inherited_from) for it in own.files] == [
        ("checkout.py", "sig", None),
        ("cart.py", "full", "a"),
    ]
    assert views(pm.composition(A)) == [("cart.py", "full"), ("checkout.py", "full")]


def test_defaults_come_from_view_presets_and_the_project(root, pm):
    pm.project_update(ProjectPatch(default_view="def"))
    pm.view_preset_save(ViewPreset(name="docs", pattern="*.md", view="sig"))
    assert views(edit(pm, put=[{"path": "cart.py"}, {"path": "README.md"}])) == [
        ("cart.py", "def"),
        ("README.md", "sig"),
    ]
    pm.view_preset_delete("docs")
    assert pm.view_presets().items == []


def test_a_slice_follows_a_rename_and_an_edit_until_its_code_is_gone(root, rescan, pm, worker):
    def chosen():
        rescan()
        [file] = pm.composition(A).files
        return file.path, [(it.start_line, it.end_line, it.lost) for it in file.slices]

    edit(pm, put=[SUMS])
    basket = (root / "cart.py").rename(root / "basket.py")
    assert chosen() == ("basket.py", [(11, 12, False)])
    basket.write_text("import os\n" + CART)
    assert chosen() == ("basket.py", [(12, 13, False)])
    assert worker.task_briefing("a").spans[0].dump() == {"path": "basket.py", "startLine": 12, "endLine": 13}
    basket.write_text("x = 1\n" * 30)
    assert chosen() == ("basket.py", [(11, 12, True)])
    assert worker.composition_text(A).spans == []


def test_a_preset_is_a_copy(root, pm):
    edit(pm, put=[SUMS])
    saved = pm.preset_save("p", A, description="The bug")
    edit(pm, clear=True)
    edit(pm, B, put=[{"path": "README.md"}])
    assert views(pm.preset_load("p", B)) == [("cart.py", "custom")]
    edit(pm, B, put=[{"path": "cart.py", "view": "sig"}])
    assert pm.presets().items == [saved]
    pm.preset_delete("p")
    assert (pm.presets().items, views(pm.composition(B))) == ([], [("cart.py", "sig")])


def test_missing_files_are_left_out_or_marked_then_moved_or_removed(root, rescan, pm):
    edit(pm, put=[SUMS, {"path": "checkout.py"}, {"path": "README.md"}])
    (root / "cart.py").unlink()
    (root / "README.md").unlink()
    rescan()
    with pytest.raises(Refused, match=r"Missing from the whitelist: cart\.py, README\.md"):
        pm.preset_save("p", A)
    assert [file.path for file in pm.preset_save("p", A, missing="leave_out").files] == ["checkout.py"]
    assert pm.preset_save("p", A, missing="keep").missing == ["cart.py", "README.md"]
    assert views(pm.preset_load("p", B)) == [
        ("cart.py", "missing"),
        ("checkout.py", "full"),
        ("README.md", "missing"),
    ]
    (root / "basket.py").write_text("import os\n" + CART)
    rescan()
    mended = edit(pm, PRESET, remove=["README.md"], move=[{"path": "cart.py", "to": "basket.py"}])
    assert views(mended) == [("basket.py", "custom"), ("checkout.py", "full")]
    assert mended.files[0].slices[0].start_line == 12
    pm.task_delete("a")
    pm.task_delete("b")
    assert [file.path for file in pm.files().items] == ["basket.py", "checkout.py"]


def test_only_the_pm_edits_but_for_an_agents_own_conversation(root, pm, worker, qc):
    talk = Owner(kind="conversation", id="talk")
    worker.conversation_save("talk")
    assert views(edit(worker, talk, put=[{"path": "cart.py"}])) == [("cart.py", "full")]
    with pytest.raises(Refused, match="There is no conversation 'talk'"):
        qc.composition(talk)
    worker.conversation_save("talk", shared_with=["qc"])
    assert qc.composition(talk) == worker.composition(talk)
    for owner in (A, talk):
        with pytest.raises(Refused) as refusal:
            edit(qc, owner, clear=True)
        assert refusal.value.code == "FORBIDDEN"
    with pytest.raises(Refused, match="There is no task 'nope'"):
        edit(pm, Owner(id="nope"), clear=True)


def test_an_export_carries_compositions_and_presets(root, pm, connect, project):
    edit(pm, put=[SUMS])
    pm.preset_save("p", A)
    pm.view_preset_save(ViewPreset(name="docs", pattern="*.md", view="sig"))
    plan, copy = pm.plan_export(), connect(project=f"{project}-copy")
    copy.plan_import(plan)
    assert copy.plan_export() == plan
    (root / "cart.py").write_text("import os\n" + CART)
    Indexer(copy).index(root)
    assert copy.composition(A).files[0].slices[0].start_line == 12
    edit(copy, put=[{"path": "cart.py", "view": "sig"}])
    copy.plan_import(plan)
    assert views(copy.composition(A)) == [("cart.py", "sig")]


def test_a_briefing_has_the_choice_then_the_files_to_change_then_related_code(root, pm, worker, add):
    add("c", title="Charge the cart through the gateway", files=["README.md", "new.py"])
    edit(pm, Owner(id="c"), put=[SUMS])
    briefing = worker.task_briefing("c", budget=1000)
    files = [(part.section, part.name) for part in briefing.parts if "." in part.name]
    assert files[:3] == [
        ("chosen files", "cart.py"),
        ("files to change", "README.md"),
        ("related code", "checkout.py"),
    ]
    at = 0
    for span in briefing.spans:
        lines = (root / span.path).read_text().split("\n")[span.start_line - 1 : span.end_line]
        at = briefing.text.index("\n".join(lines), at)
    assert count_tokens(briefing.text) <= 1000
    assert worker.task_briefing("c", budget=1000) == briefing


def test_reading_a_file_a_symbol_and_its_callers(root, worker):
    def spans(**request):
        return [(it.path, it.start_line, it.end_line) for it in worker.read(ReadRequest(**request)).spans]

    assert spans(path="checkout.py") == [("checkout.py", 1, 5)]
    assert spans(symbol="Cart.total") == spans(path="cart.py", symbol="total") == [("cart.py", 9, 13)]
    assert spans(symbol="Cart.total", callers=True) == [("checkout.py", 4, 5)]
    assert spans(symbol="Cart.total", callers=True, level="sig") == [("checkout.py", 4, 4)]
    for request, message in [
        ({"path": "/etc/hostname"}, "is not on the project's whitelist"),
        ({"symbol": "refund"}, "The index has no symbol refund"),
        ({"symbol": "charge", "callers": True}, "knows of no caller of charge"),
    ]:
        with pytest.raises(Refused, match=message):
            spans(**request)


def test_the_commands_and_the_toml_file(root, pm, cli, tmp_path):
    cli("compose", "add", "a", "checkout.py", "--view", "def")
    (root / "cart.py").write_text("import os\n" + CART)
    assert (
        "sig + 11-12 bug"
        in cli("compose", "slice", "a", "cart.py", "11-12", "--tag", "bug", "--base", "sig").stdout
    )
    assert "import os" in pm.file_views("cart.py").text
    cli("preset", "save", "p", "a")
    cli("preset", "view", "save", "python", "--pattern", "*.py", "--slice", "1-3")
    cli("preset", "export")
    assert 'path = "cart.py"' in (tmp_path / "project_context_presets.toml").read_text()
    before = (pm.presets(), pm.view_presets())
    pm.preset_delete("p")
    pm.view_preset_delete("python")
    assert cli("preset", "import").stdout == "Imported p, python.\n"
    assert (pm.presets(), pm.view_presets()) == before
    assert cli("preset", "load", "p", "b", "--json")["files"] == pm.composition(A).dump()["files"]
    assert cli("compose", "slice", "b", "cart.py", "11-12", "--remove", "--json")["files"][1]["slices"] == []


def said(composition):
    return [(each.start_line, each.tag, each.comment) for file in composition.files for each in file.slices]


def test_no_edit_drops_a_slice_that_it_does_not_name(root, pm, add):
    add("a.1", parent="a")
    pm.view_preset_save(ViewPreset(name="top", view="custom", slices=[{"startLine": 1, "endLine": 1}]))
    edit(pm, put=[SUMS])
    again = {"startLine": 11, "endLine": 12, "tag": "slow", "comment": "Look here"}
    for _ in range(2):
        assert said(edit(pm, put=[{"path": "cart.py", "addSlices": [again]}])) == [
            (11, "bug, slow", "Look here")
        ]
    below = edit(pm, Owner(id="a.1"), put=[{"path": "cart.py", "viewPreset": "top"}])
    assert said(below) == [(1, "", ""), (11, "bug, slow", "Look here")]


def test_an_edit_of_an_older_version_is_refused_and_a_restore_brings_one_back(root, pm):
    first = edit(pm, put=[SUMS])
    second = edit(pm, put=[{"path": "checkout.py"}], expectedVersion=first.version)
    with pytest.raises(Refused, match="changed since you read them") as refused:
        edit(pm, clear=True, expectedVersion=first.version)
    assert (refused.value.code, pm.composition(A)) == ("VERSION_CONFLICT", second)
    files = [file.dump(include={"path", "view", "base", "slices"}) for file in first.files]
    assert edit(pm, restore=files, expectedVersion=second.version) == first
