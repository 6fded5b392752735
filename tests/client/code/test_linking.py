"""The links that a scan stores, and that a rescan keeps as a first scan would make them."""

import pytest

from mimir import Indexer
from tests.support.trees import write

SHOP = {
    "shop/__init__.py": "from shop.carts import Cart\n",
    "shop/base.py": "class Base:\n    def pay(self): ...\n\nclass Other:\n    def pay(self): ...\n",
    "shop/carts.py": "from shop.base import *\n\nclass Cart(Base):\n    def test_mode(self): ...\n",
    "shop/gifts.py": "class Cart:\n    def pay(self): ...\n    def wrap_up(self): ...\n",
    "app.py": "from shop import Cart\n\ndef buy(gift):\n    Cart().pay()\n    gift.wrap_up()\n\nbuy(\n    1)\n",
    "test_app.py": "import app\n\ndef test_buying():\n    app.buy(1)\n",
    "tsconfig.json": '{"compilerOptions": {"paths": {"lib": ["./old"]}}}',
    "old.ts": "export function run() {}\n",
    "new.ts": "export function run() {}\n",
    "main.ts": "import { run } from 'lib'\nit('runs', () => run())\n",
    "db/a.go": "package db\nfunc Open() { lock() }\ntype File struct{}\nfunc (File) Sync() {}\n",
}
EDITS = {
    "a base class": {"shop/carts.py": SHOP["shop/carts.py"].replace("(Base)", "(Other)")},
    "an override": {"shop/carts.py": SHOP["shop/carts.py"].replace("test_mode", "pay")},
    "a re-export": {"shop/__init__.py": "from shop.gifts import Cart\n"},
    "a namesake of a guess": {"paper.py": "class Paper:\n    def wrap_up(self): ...\n"},
    "a tsconfig": {"tsconfig.json": SHOP["tsconfig.json"].replace("old", "new")},
    "a file in a Go package": {"db/b.go": "package db\nfunc lock() {}\ntype Syncer interface{ Sync() }\n"},
    "the line of a statement": {"app.py": f"\n{SHOP['app.py']}"},
    "a deletion": {"shop/base.py": None},
}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "shop", SHOP)


@pytest.fixture
def edges(bolt):
    def of(project):
        cypher = """
            MATCH (a {project: $project})-[r:REFERENCES|EXTENDS|IMPLEMENTS|OVERRIDES]->(b)<-[:DEFINES]-(f)
            RETURN coalesce(a.name, a.path), type(r), f.path + ':' + b.name, properties(r)
        """
        return sorted((tuple(row) for row in bolt(cypher, project=project).records), key=lambda row: row[:3])

    return of


def test_a_scan_stores_uses_guesses_inheritance_and_tests(pm, root, edges, bolt, project):
    Indexer(pm).index(root)
    sure = {"certain": True}
    assert edges(project) == [
        ("Cart", "EXTENDS", "shop/base.py:Base", {}),
        ("Cart", "REFERENCES", "shop/base.py:Base", sure),
        ("app.py", "REFERENCES", "app.py:buy", sure | {"line": 7, "endLine": 8}),
        ("buy", "REFERENCES", "shop/base.py:Base.pay", sure),
        ("buy", "REFERENCES", "shop/carts.py:Cart", sure),
        ("buy", "REFERENCES", "shop/gifts.py:Cart.wrap_up", {"certain": False}),
        ("runs", "REFERENCES", "old.ts:run", sure),
        ("test_buying", "REFERENCES", "app.py:buy", sure),
    ]
    tests = bolt("MATCH (s:MimirSymbol {project: $project, test: true}) RETURN s.name", project=project)
    assert sorted(name for (name,) in tests.records) == ["runs", "test_buying"]


@pytest.mark.parametrize("edit", EDITS)
def test_a_rescan_gives_the_edges_of_a_first_scan(pm, connect, root, edges, project, edit):
    Indexer(pm).index(root)
    before = edges(project)
    for path, text in EDITS[edit].items():
        if text is None:
            (root / path).unlink()
        else:
            write(root, {path: text})
    Indexer(pm).index()
    Indexer(connect(project=f"{project}-fresh")).index(root)
    assert before != edges(project) == edges(f"{project}-fresh")


def test_a_file_that_leaves_and_comes_back_regains_its_callers(pm, root, edges, project):
    Indexer(pm).index(root)
    before = edges(project)
    pm.file_delete("shop/base.py")
    Indexer(pm).index()
    assert edges(project) == before


def test_an_edit_that_changes_no_declaration_relinks_only_its_file(pm, root, bolt, project):
    Indexer(pm).index(root)
    links = "MATCH (a:MimirSymbol {project: $project})-[r:REFERENCES]->()"
    bolt(f"{links} SET r.old = true", project=project)
    write(root, {"app.py": f"# Buys.\n{SHOP['app.py']}"})
    Indexer(pm).index()
    made_again = bolt(f"{links} WHERE r.old IS NULL RETURN DISTINCT a.name", project=project)
    assert [name for (name,) in made_again.records] == ["buy"]


def test_files_in_the_first_format_are_passed_over_and_then_parsed_again(pm, root, edges, bolt, project):
    Indexer(pm).index(root)
    before = edges(project)
    bolt(
        """MATCH (c:MimirContent {project: $project})
        SET c.format = 1, c.references = '{"0": ["pay"]}' REMOVE c.namespace, c.questions, c.fingerprint""",
        project=project,
    )
    pm.index_finish()
    assert Indexer(pm).index().changed == sorted(SHOP)
    assert edges(project) == before
