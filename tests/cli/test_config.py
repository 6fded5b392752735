import re
from pathlib import Path

import pytest

import mimir
from mimir.cli.commands.local.config import SECTIONS
from tests.local.homes import Home


@pytest.fixture
def run(tmp_path):
    return Home(tmp_path / "home")


def test_every_section_is_listed():
    sources = "\n".join(path.read_text("utf-8") for path in Path(mimir.__file__).parent.rglob("*.py"))
    declared = re.findall(r"^class (\w+)\(Section\)", sources, re.MULTILINE)
    assert sorted(declared) == sorted(place.partition(":")[2] for place in SECTIONS)


def test_each_value_says_where_it_came_from(run, tmp_path):
    file = tmp_path / "other.toml"
    file.write_text('project = "filed"\n[models]\nreserve = 1\nheadroom = 0.1\nunknown_window = 9000\n')
    found = run("config", "--file", file, "--set", "models.reserve=3", "--json", MIMIR_MODELS_HEADROOM="0.3")
    names = ["project", "models.reserve", "models.headroom", "models.unknown_window", "host"]
    assert [(found[name]["value"], found[name]["origin"]) for name in names] == [
        ("filed", str(file)),
        (3, "flag"),
        (0.3, "MIMIR_MODELS_HEADROOM"),
        (9000, str(file)),
        ("127.0.0.1", "default"),
    ]


def test_secrets_are_masked(run):
    secrets = dict.fromkeys(["MIMIR_KEY", "MIMIR_ADMIN_KEY", "MIMIR_NEO4J_PASSWORD"], "hunter22")
    addresses = dict.fromkeys(["MIMIR_URL", "MIMIR_LOCAL_MIRROR"], "http://me:hunter22@127.0.0.1")
    assert "hunter22" not in str(run("config", "--json", **secrets, **addresses))


def test_a_repository_cannot_choose_the_java_that_runs(run, tmp_path):
    (tmp_path / "mimir.toml").write_text('[local]\njava = "./theirs"\n')
    assert run("config", "--json")["local.java"]["value"] is None


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("port", "NAME=VALUE"),
        ("prot=1", "no setting 'prot'"),
        ("port=x", "port: input should be a valid integer"),
    ],
)
def test_a_bad_override_is_named(run, assignment, cause):
    assert cause in run("config", "--set", assignment, status=2)
