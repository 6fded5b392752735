"""Scanning real folders into a real index."""

import json
import os
import threading

import pytest

from mimir import Client, Indexer, Patterns, Refused, WhitelistPatch
from mimir.core.code.index import Upload
from mimir.core.code.parsing import parse
from tests.support.trees import commit, git, indexed, write

APP = {
    "app/__init__.py": "",
    "app/cart.py": "from app.prices import total\n\nclass Cart:\n    def pay(self):\n        return total(self)\n",
    "app/prices.py": "def total(cart):\n    return 0\n",
    "README.md": "# Shop\n",
}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "shop", APP)


@pytest.fixture
def indexer(pm):
    return Indexer(pm)


@pytest.fixture
def stored(bolt, project):
    """`stored("(c:MimirContent) RETURN c.path")` looks behind the API, within the project."""

    def rows(node, rest):
        cypher = f"MATCH ({node} {{project: $project}}){rest}"
        return sorted(tuple(row) for row in bolt(cypher, project=project).records)

    return rows


def links(stored):
    return [
        *stored("a:MimirFile", "-[:IMPORTS]->(b) RETURN a.path, b.path"),
        *stored("a:MimirSymbol", "-[:REFERENCES]->(b) RETURN a.name, b.name"),
    ]


def changes(report):
    return report.dump(exclude_defaults=True, include={"added", "changed", "renamed", "removed", "unparsed"})


def test_files_symbols_imports_and_references_become_the_graph(indexer, root, pm, stored):
    assert changes(indexer.index(root)) == {"added": sorted(APP)}
    assert links(stored) == [("app/cart.py", "app/prices.py"), ("Cart.pay", "total")]
    assert pm.whitelist().dump(exclude_defaults=True, exclude={"project", "indexed_at"}) == {
        "root": str(root),
        "fileCount": 4,
        "lineCount": 8,
        "symbolCount": 4,
    }
    outline = "README.md\napp/__init__.py\napp/cart.py: Cart (pay)\napp/prices.py: total"
    assert pm.index_outline().strip() == outline


def test_a_tight_outline_still_names_definitions_and_counts_the_other_files(indexer, tmp_path, pm):
    files = {
        f"pkg/part{n}/file.go": f"package part{n}\n\nfunc (s *Store) Open{n}() {{}}\n\nfunc New{n}() {{}}\n"
        for n in range(40)
    }
    indexer.index(write(tmp_path / "go", files))
    *lines, rest = pm.index_outline(400).splitlines()
    assert len(lines) == 13
    assert lines[0] == "pkg/part0/file.go: Store (Open0), New0"
    assert all(": Store (Open" in line for line in lines)
    assert rest.startswith("More files, by folder: pkg/part20/ 1, ")


def test_only_what_changed_is_redone_and_links_follow(indexer, root, pm, stored):
    indexer.index(root)
    before = pm.whitelist()
    assert (changes(indexer.refresh()), pm.whitelist()) == ({}, before)

    write(root, {"app/prices.py": "# Now with tax.\ndef total(cart):\n    return 1\n"})
    assert (
        changes(indexer.refresh(dry_run=True)) == changes(indexer.refresh()) == {"changed": ["app/prices.py"]}
    )
    assert ("Cart.pay", "total") in links(stored)

    (root / "app/prices.py").unlink()
    assert changes(indexer.refresh()) == {"removed": ["app/prices.py"]}
    assert ("Cart.pay", "total") not in links(stored)
    assert "app/prices.py" not in [file.path for file in pm.files().items]

    write(root, APP)
    assert changes(indexer.refresh()) == {"added": ["app/prices.py"]}
    assert links(stored) == [("app/cart.py", "app/prices.py"), ("Cart.pay", "total")]


def test_a_task_follows_a_rename_and_outlives_a_deletion(indexer, root, pm, add):
    add("t", files=["app/prices.py", "app/cart.py"])
    indexer.index(root)
    (root / "app/prices.py").rename(root / "app/costs.py")
    (root / "app/cart.py").unlink()
    assert changes(indexer.refresh()) == {
        "renamed": {"app/prices.py": "app/costs.py"},
        "removed": ["app/cart.py"],
    }
    assert pm.task("t").files == ["app/costs.py", "app/cart.py"]
    assert indexed(pm) == ["README.md", "app/__init__.py", "app/costs.py"]


def test_a_file_that_was_edited_as_it_moved_is_followed_and_a_stranger_is_not(indexer, tmp_path):
    text = "".join(f"line {number}\n" for number in range(10))
    indexer.index(write(tmp_path, {"a.txt": text, "b.txt": text.upper(), "empty.txt": ""}))
    for path in ("a.txt", "b.txt", "empty.txt"):
        (tmp_path / path).unlink()
    write(tmp_path, {"c.txt": text.replace("3", "three"), "d.txt": text.title(), "void.txt": ""})
    assert changes(indexer.refresh()) == {
        "added": ["d.txt", "void.txt"],
        "renamed": {"a.txt": "c.txt"},
        "removed": ["b.txt", "empty.txt"],
    }


def test_what_is_skipped_has_a_reason_and_credentials_are_masked(indexer, tmp_path, pm, stored):
    root = write(
        tmp_path / "root",
        {
            ".env": "KEY=1",
            ".env.example": "KEY=\n",
            "deploy/id_rsa": "key",
            "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
            "big.txt": "x" * 2_000_000,
            "new\nline.txt": "x",
            "db.py": 'URL = "postgres://app:hunter2secret@db/app"\n',
        },
    )
    write(tmp_path, {"outside.txt": "private"})
    (root / "out.txt").symlink_to(tmp_path / "outside.txt")
    (root / "up").symlink_to(tmp_path)
    (root / "settings.txt").symlink_to(root / ".env")
    os.mkfifo(root / "pipe")
    indexer.index(root)
    assert {each.path: each.reason for each in pm.whitelist().skipped} == {
        ".env": "secret",
        "big.txt": "too_large",
        "deploy/id_rsa": "secret",
        "logo.png": "binary",
        "new\nline.txt": "bad_name",
        "out.txt": "leaves_root",
        "up": "leaves_root",
    }
    assert indexed(pm) == [".env.example", "db.py"]
    assert "hunter2" not in str(stored("c:MimirContent", " RETURN c.path, properties(c)"))


def test_a_file_is_the_same_however_it_was_saved(indexer, tmp_path, stored):
    western, japanese = "# café crème\nx = 1\n", "# これは日本語のコメントです。設定を読み込みます。\nx = 1\n"
    saved = {
        "bom.py": (western, western.encode("utf-8-sig")),
        "crlf.py": (western, western.replace("\n", "\r\n").encode()),
        "latin.py": (western, western.encode("latin-1")),
        "wide.py": (western, western.encode("utf-16")),
        "sjis.py": (japanese, japanese.encode("shift_jis")),
        "replaced.py": ("# \ufffd\n", "# \ufffd\n".encode()),
    }
    indexer.index(write(tmp_path, {path: data for path, (_, data) in saved.items()}))
    assert dict(stored("c:MimirContent", " RETURN c.path, c.text")) == {
        p: text for p, (text, _) in saved.items()
    }


IGNORING = {
    ".gitignore": "*.log\nbuild/\n!keep.log\n",
    "src/foo/.gitignore": "/a.txt\n!b.log\n",
    **dict.fromkeys(["src/a.txt", "src/foo/a.txt", "src/foo/bar/a.txt", "src/foo/b.log", "src/c.log"], "x"),
    **dict.fromkeys(["src/build/keep.log", "src/keep.log"], "x"),
}
UNIGNORED = ["a.txt", "foo/.gitignore", "foo/b.log", "foo/bar/a.txt", "keep.log"]


@pytest.mark.parametrize("prepare", [commit, lambda root: root], ids=["repository", "plain folder"])
def test_ignore_rules_are_gits(indexer, tmp_path, pm, prepare):
    indexer.index(prepare(write(tmp_path, IGNORING)))
    assert indexed(pm) == [".gitignore", *(f"src/{path}" for path in UNIGNORED)]


def test_a_folder_obeys_the_ignore_files_above_it_unless_they_ignore_it_all(indexer, tmp_path, pm):
    commit(write(tmp_path, IGNORING))
    indexer.index(tmp_path / "src")
    assert indexed(pm) == UNIGNORED
    indexer.index(tmp_path / "src/build")
    assert indexed(pm) == ["keep.log"]


def test_the_index_follows_another_checkout_and_comes_back(indexer, root, pm, tmp_path):
    commit(root)
    git(root, "worktree", "add", "-b", "work", root / "nested")
    commit(write(root / "library", {"lib.py": "x = 1\n"}))
    write(root / "nested", {"app/new.py": "y = 2\n"})
    indexer.index(root)
    assert indexed(pm) == sorted([*APP, "library/lib.py"])

    indexer.index(root / "app")
    assert changes(indexer.follow(root / "nested")) == {"added": ["new.py"]}
    assert changes(Indexer(pm).refresh()) == {}
    assert changes(indexer.follow(None)) == {"removed": ["new.py"]}
    with pytest.raises(Refused, match="is not a checkout of the repository"):
        indexer.follow(root / "library")


def test_a_refresh_reads_no_folder_that_only_the_server_names(indexer, root, pm, worker):
    assert indexer.refresh() is None
    pm.whitelist_update(WhitelistPatch(root=str(root)))
    assert (indexer.refresh(), Indexer(worker).refresh(), indexed(pm)) == (None, None, [])
    with pytest.raises(Refused, match="was not indexed from here"):
        indexer.index()


def test_a_key_that_implies_the_project_refreshes_it_too(indexer, root, admin):
    indexer.index(root)
    with Client(admin.url, admin.key_create("other", "pm").secret) as client:
        assert changes(Indexer(client).refresh()) == {}


@pytest.mark.slow
def test_a_parser_that_stalls_on_one_file_lets_the_others_finish(root, pm, monkeypatch, tmp_path):
    grammars = write(tmp_path / "grammars", {"tree_sitter_ruby.py": "import time\ntime.sleep(600)\n"})
    monkeypatch.setenv("PYTHONPATH", str(grammars))
    monkeypatch.setenv("MIMIR_INDEX_PARSE_SECONDS", "6")
    write(root, {"app/deep.rb": "def deep; end\n"})
    assert Indexer(pm).index(root).unparsed == ["app/deep.rb"]
    assert {entry.path: entry.language for entry in pm.index_entries(contains="app/").items} == {
        "app/__init__.py": "python",
        "app/cart.py": "python",
        "app/deep.rb": "text",
        "app/prices.py": "python",
    }


def test_a_file_whose_outline_would_be_huge_is_named_and_the_rest_is_indexed(indexer, root, pm):
    members = "".join(f"void f{n}();\n" for n in range(500))
    complex = {
        "deep.cpp": "namespace n {\n" * 101 + "}\n" * 101,
        "deep.rb": "module M\n" * 101 + "end\n" * 101,
        "long.cpp": f"namespace {'n' * 10_000} {{\n{members}}}\n",
    }
    indexer.index(write(root, {"deep.rb": "module M; end\n"}))
    report = indexer.index(write(root, complex | {"fine.cpp": "namespace n {\n" * 100 + "}\n" * 100}))
    assert changes(report) == {"added": ["fine.cpp"], "removed": ["deep.rb"]}
    assert {it.path: it.reason for it in pm.whitelist().skipped} == dict.fromkeys(complex, "too_complex")


def test_a_batch_with_large_outlines_is_sent_in_parts(indexer, root, pm, monkeypatch):
    sent, upload = [], pm.index_upload
    monkeypatch.setattr("mimir.client.code.scan._REQUEST_BYTES", 1)
    monkeypatch.setattr(pm, "index_upload", lambda files: (sent.append(len(files)), upload(files)))
    indexer.index(root)
    assert (sent, pm.whitelist().file_count) == ([1, 1, 1, 1], 4)


def test_a_scan_that_was_cut_short_is_finished_by_the_next(indexer, root, pm, stored):
    indexer.index(root)
    text = APP["app/cart.py"].replace("pay", "buy")
    write(root, {"app/cart.py": text})
    pm.index_upload([Upload(path="app/cart.py", text=text, parsed=parse("a.py", text).dump())])
    assert not pm.whitelist().complete
    assert changes(indexer.refresh()) == {}
    assert pm.whitelist().complete
    assert ("Cart.buy", "total") in links(stored)


def test_a_watch_sends_each_change(indexer, root):
    indexer.index(root)
    stop = threading.Event()
    threading.Timer(1, write, [root, {"new.py": "x = 1\n"}]).start()
    reports = indexer.watch(stop)
    assert changes(next(reports)) == {"added": ["new.py"]}
    stop.set()
    assert list(reports) == []


def test_patterns_are_exported_and_the_root_and_index_are_not(indexer, root, pm, connect, project):
    patterns = Patterns(include=["app/"], exclude=["__init__.py"])
    indexer.index(root, patterns)
    plan = pm.plan_export()
    assert (plan.whitelist, plan.files) == (patterns, [])
    other = connect(project=f"{project}-copy")
    other.plan_import(plan)
    assert other.whitelist().dump(exclude_defaults=True, exclude={"project"}) == patterns.dump()


def test_deleting_a_path_or_the_project_leaves_nothing_behind(indexer, root, pm, admin, project, stored):
    indexer.index(root)
    pm.file_delete("app/cart.py")
    assert stored("s:MimirSymbol", " RETURN s.name") == [("Shop",), ("total",)]
    assert changes(indexer.refresh()) == {"added": ["app/cart.py"]}
    admin.project_delete(project)
    assert stored("n", " RETURN labels(n)") == []


@pytest.mark.parametrize(
    ("upload", "message"),
    [
        ({"path": "../a.py"}, "must be a path inside the root"),
        ({"text": ""}, "are not those of its text"),
        ({"parsed": {"language": "python"}}, "lineCount: field required"),
    ],
)
def test_a_bad_upload_is_refused(pm, upload, message):
    good = {"path": "a.py", "text": "x = 1\n", "parsed": parse("a.py", "x = 1\n").dump()}
    with pytest.raises(Refused, match=message):
        pm.index_upload([good, good | {"path": "b.py"} | upload])
    assert indexed(pm) == []


def test_the_command_keeps_adds_and_removes_patterns(cli, root, pm):
    assert "name the folder" in cli("index", status=2).stderr
    assert "is not a folder" in cli("index", "nowhere", status=2).stderr
    assert (
        cli("index", root, "--exclude", "app/").stdout == f"Indexed 1 file and 1 symbol in {root}: 1 added.\n"
    )
    report = cli("index", "--add", "./app/cart.py", "--remove", "*.md", "--json")
    assert (report["added"], report["removed"]) == (["app/cart.py"], ["README.md"])
    assert cli("index", "--list", "--json")["items"] == [
        {"path": "app/cart.py", "language": "python", "lineCount": 5, "symbolCount": 2}
    ]


def test_plan_files_stay_out_of_the_index(pm, tmp_path):
    plans = [".beads/issues.jsonl", ".taskmaster/tasks/tasks.json", "mimir-plan.yaml", "specs/001-a/tasks.md"]
    Indexer(pm).index(write(tmp_path, dict.fromkeys([*plans, "tasks/run.py"], "criteria = 1\n")))
    assert {it.path: it.reason for it in pm.whitelist().skipped} == dict.fromkeys(plans, "plan")


def test_an_export_stays_out_of_the_index_under_any_name(indexer, root, pm, add, cli):
    add("a", verification_criteria="Hidden")
    write(
        root, {"kept.yaml": cli("export").stdout, "kept.json": json.dumps(cli("export", "--json"), indent=1)}
    )
    indexer.index(root)
    assert indexed(pm) == sorted(APP)


def test_an_import_leaves_a_projects_own_patterns(indexer, root, pm):
    indexer.index(root, Patterns(exclude=["app/"]))
    pm.plan_import({"whitelist": {"exclude": ["*.csv"]}})
    assert pm.whitelist().exclude == ["app/"]


def test_a_checkout_is_followed_no_longer_than_its_indexer_lives(indexer, root, pm, tmp_path):
    commit(root)
    git(root, "worktree", "add", "-b", "work", tmp_path / "work")
    write(tmp_path / "work", {"new.py": "y = 2\n"})
    indexer.index(root)
    assert changes(Indexer(pm).follow(tmp_path / "work")) == {"added": ["new.py"]}
    assert changes(indexer.refresh()) == {"removed": ["new.py"]}
