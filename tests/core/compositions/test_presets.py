import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mimir.core.base.errors import Refused
from mimir.core.compositions.presets import Presets, from_toml, to_toml

BY_HAND = r"""
[presets.checkout]
description = "The path of an order"
files = [
    { path = 'shop\cart.py', slices = [{ start_line = 11, end_line = 12, tag = "bug" }] },
    { path = "./README.md", view = "SIG" },
]

[view_presets.headers]
pattern = "*.h"
view = "def"
"""


def test_a_file_written_by_hand():
    cart = {
        "path": "shop/cart.py",
        "view": "custom",
        "slices": [{"startLine": 11, "endLine": 12, "tag": "bug"}],
    }
    files = [cart, {"path": "README.md", "view": "sig"}]
    assert from_toml(BY_HAND) == Presets(
        presets=[{"name": "checkout", "description": "The path of an order", "files": files}],
        view_presets=[{"name": "headers", "pattern": "*.h", "view": "def"}],
    )


def test_a_file_that_was_pasted_in_a_fence():
    assert from_toml(f"```toml{BY_HAND}```\n") == from_toml(BY_HAND)


names = st.text("ab.\"' é[]#", min_size=1, max_size=8).map(lambda name: f"n{name}n")


@settings(derandomize=True, deadline=None, database=None)
@given(names, st.text(max_size=30), st.sampled_from(["full", "sig", "custom"]))
@example("a", "\x1b\x00\r\n\x7f", "custom")
def test_presets_come_back_from_toml(name, text, view):
    files = [{"path": name, "view": view, "slices": [{"startLine": 1, "endLine": 2, "comment": text}]}]
    presets = Presets(
        presets=[{"name": name, "description": text, "files": files}, {"name": "empty"}],
        view_presets=[{"name": name}],
    )
    assert from_toml(to_toml(presets)) == presets


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[presets.a", "not valid TOML"),
        ("[preset.a]", "preset is not part of a file of presets"),
        ("[[presets]]\nname = 'a'", r"write \[presets.NAME\]"),
        ("[presets.a]\nfiles = [{ path = 'x', view = 'most' }]", r"presets.a.files\[0\].view"),
        ("[presets.a]\nfiles = [{ path = '/etc/x' }]", "give a path below the project's root"),
        ("[presets.a]\nfiles = [{ path = 'C:/x' }]", "give a path below the project's root"),
        ("[presets.a]\nfiles = [{ path = 'a/../../x' }]", "give a path below the project's root"),
        ("[presets.a]\nfiles = [{ path = 'x' }, { path = './x' }]", "names x twice"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(Refused, match=message):
        from_toml(text)
