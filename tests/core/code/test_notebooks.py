import base64
import json
import random

import pytest

from mimir.client.code import file_filter
from mimir.core.base import limits
from mimir.core.code.notebooks import cells_text
from mimir.core.code.parsing import parse

PNG = base64.b64encode(random.Random(1).randbytes(3000)).decode()
TEXT = """\
# %% cell 1 [markdown]
# Größe

Jars by day. ![](data:image/png;base64,(base64 left out))

# %% cell 2 [python]
%matplotlib inline
from shop import jars
files = !ls

def plot(days):
    return draw(days, jars)

# %% cell 3 [bash]
%%bash
def not_python(): pass

# %% cell 4 [python]
"""


def notebook(picture=PNG):
    output = {"output_type": "display_data", "data": {"image/png": picture}}
    code = "%matplotlib inline\nfrom shop import jars\nfiles = !ls\n\ndef plot(days):\n    return draw(days, jars)\n"
    cells = [
        {
            "cell_type": "markdown",
            "source": f"# Größe\r\n\r\nJars by day. ![](data:image/png;base64,{PNG})",
            "attachments": {"a.png": {"image/png": PNG}},
        },
        {"cell_type": "code", "source": code.splitlines(keepends=True), "outputs": [output]},
        {"cell_type": "code", "source": ["%%bash\n", "def not_python(): pass"]},
        {"cell_type": "code", "source": []},
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_is_read_as_its_cells(tmp_path, encoding):
    (tmp_path / "a.ipynb").write_text(notebook(), encoding)
    assert file_filter.read(tmp_path, "a.ipynb") == TEXT


def test_its_code_and_headings_are_parsed():
    parsed = parse("a.ipynb", TEXT)
    assert [(s.name, s.start, s.end) for s in parsed.symbols] == [
        ("files", 9, 9),
        ("plot", 11, 12),
        ("Größe", 2, 18),
        ("cell 1", 1, 4),
        ("cell 2", 6, 12),
        ("cell 3", 14, 16),
        ("cell 4", 18, 18),
    ]
    assert parsed.imports == ["shop.jars"]
    assert parsed.signatures == [(2, 2), (6, 7), (11, 11), (14, 15), (18, 18)]
    assert parsed.chunks == [
        (1, 4, "cell 1", "documentation"),
        (6, 9, "cell 2", "code"),
        (11, 12, "plot", "code"),
        (14, 16, "cell 3", "code"),
        (18, 18, "cell 4", "code"),
    ]


def test_outputs_do_not_make_it_too_large(tmp_path):
    (tmp_path / "a.ipynb").write_text(notebook(PNG * 1000))
    assert file_filter.inspect(tmp_path, "a.ipynb", limits.MB).st_size > limits.INDEXED_FILE_BYTES
    assert file_filter.read(tmp_path, "a.ipynb") == TEXT


def test_a_credential_in_a_cell_is_masked(tmp_path):
    cell = {"cell_type": "code", "source": ['password = "x7Kq9mZ2pL4v"\n']}
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert "x7Kq9mZ2pL4v" not in file_filter.read(tmp_path, "a.ipynb")


def test_the_third_format_and_another_kernel():
    cells = [
        {"cell_type": "heading", "level": 2, "source": "Jars"},
        {"cell_type": "code", "input": ["x <- 1"]},
    ]
    stored = {"worksheets": [{"cells": cells}], "metadata": {"kernelspec": {"language": "R"}}}
    assert cells_text(json.dumps(stored)) == "# %% cell 1 [markdown]\n## Jars\n\n# %% cell 2 [r]\nx <- 1\n"


def test_a_broken_notebook_is_plain_text_without_its_pictures():
    text = cells_text(f"<<<<<<< HEAD\n{notebook()}")
    assert '"image/png": "(base64 left out)"' in text
    assert max(map(len, text.splitlines())) < 200
    assert parse("a.ipynb", text).language == "text"
