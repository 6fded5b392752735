import tomllib

import pytest

from mimir.core.base.errors import Refused
from mimir.core.text.documents import load
from mimir.local.repository.editors import Editor, with_hook, with_server, without_mimir, write

COMMAND = ["mimir", "mcp"]
SERVER = {"command": "mimir", "args": ["mcp"]}


def add(editor, root, data):
    path = root / editor.file(root)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    write(root / "home", root, editor.file(root), with_server(editor, root, COMMAND))
    assert with_server(editor, root, COMMAND) is None
    return path.read_bytes().decode()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        '{"mcpServers": {}}',
        '{"é": 1.10}',
        '/* é */ {"mcpServers" /* { */ : { // none yet\n},}',
        '{"a": {"mcpServers": {}}, "mcpServers": {"x": {"command": "x"}}}',
        '// "mcpServers": {\r\n{\r\n\t"mcpServers": {\r\n\t\t"x": {}, // keep\r\n\t}\r\n}\r\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_only_gains_the_entry(text, encoding, tmp_path):
    written = add(Editor.CURSOR, tmp_path, text.encode(encoding))
    before = load(text or "{}")[0][0]
    servers = before.get("mcpServers", {}) | {"mimir": {"type": "stdio"} | SERVER}
    assert load(written)[0] == [before | {"mcpServers": servers}]
    remaining = iter(written)
    assert all(character in remaining for character in text)
    ((_, removed),) = without_mimir(tmp_path)
    assert load(removed)[0] == [{name: it for name, it in before.items() if it}]


def test_the_entry_is_indented_as_the_file_is(tmp_path):
    entry = '"mimir": {"type": "stdio", "command": "mimir", "args": ["mcp"]}'
    written = add(Editor.CLAUDE, tmp_path, b'{\n\t"a": 1 // mine\n}\n')
    assert written == f'{{\n\t"mcpServers": {{\n\t\t{entry}\n\t}},\n\t"a": 1 // mine\n}}\n'


@pytest.mark.parametrize(
    "text",
    [
        "",
        '# Mine\nmodel = "x"',
        '[mcp_servers.x]\ncommand = "x"  # Mine\n\n[other]\na = 1\n',
        'mcp_servers = { x = { command = "x" } }\n',
        'mcp_servers.x.command = "x"\nmodel = "x"\n',
    ],
)
def test_toml_only_gains_the_entry(text, tmp_path):
    written, before = add(Editor.CODEX, tmp_path, text.encode()), tomllib.loads(text)
    server = tomllib.loads(written)["mcp_servers"]["mimir"]
    assert server.items() >= SERVER.items()
    assert {"MIMIR_KEY", "MIMIR_NEO4J_URI", "MIMIR_PORT", "JAVA_HOME"} <= set(server["env_vars"])
    assert tomllib.loads(written) == before | {
        "mcp_servers": before.get("mcp_servers", {}) | {"mimir": server}
    }
    assert written.count("# Mine") == text.count("# Mine")
    ((_, removed),) = without_mimir(tmp_path)
    assert (tomllib.loads(removed), removed.count("# Mine")) == (before, text.count("# Mine"))


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "model": "x"\n}\n',
        '{"hooks": {"Stop": []}}',
        '{"hooks": {"SessionStart": [\n  {"hooks": [{"command": "mine"}]} // keep\n]}}',
    ],
)
def test_a_hook_joins_the_users_own_and_leaves_them_as_they_were(text, tmp_path):
    name = Editor.CLAUDE.hooks_file
    write(tmp_path / "home", tmp_path, name, text)
    write(
        tmp_path / "home", tmp_path, name, with_hook(Editor.CLAUDE, tmp_path, ["mimir", "--project", "a b"])
    )
    (hook,) = load((tmp_path / name).read_text())[0][0]["hooks"]["SessionStart"][0]["hooks"]
    assert hook["command"] == "mimir --project 'a b' hook 2>/dev/null || true"
    assert with_hook(Editor.CLAUDE, tmp_path, ["mimir"]) is None
    assert list(without_mimir(tmp_path)) == [(tmp_path / name, text)]


@pytest.mark.parametrize("text", ['{"a": ', "[]", '{"mcpServers": []}', "a: b"])
def test_a_file_that_is_not_understood_is_refused(text, tmp_path):
    (tmp_path / ".mcp.json").write_text(text)
    with pytest.raises(Refused):
        with_server(Editor.CLAUDE, tmp_path, COMMAND)


def test_a_link_out_of_the_repository_is_not_followed(tmp_path):
    (root := tmp_path / "repository").mkdir()
    (root / ".mcp.json").symlink_to(tmp_path / "elsewhere.json")
    with pytest.raises(Refused, match="outside the repository"):
        with_server(Editor.CLAUDE, root, COMMAND)
