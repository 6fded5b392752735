"""Rewrites the console's vendor/ folder from the pinned npm packages. Needs npm: `make vendor`."""

import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

VENDOR = Path(__file__).parents[1] / "mimir/console/static/vendor"

# Package -> its file -> the name that the console knows it by.
PACKAGES = {
    "preact@11.3.0": {"dist/preact.mjs": "preact.js", "hooks/dist/hooks.mjs": "hooks.js"},
    "htm@3.1.1": {"dist/htm.mjs": "htm.js"},
    "@dagrejs/dagre@3.1.5": {"dist/dagre.esm.js": "dagre.js"},
    "chart.js@4.6.3": {"dist/chart.umd.min.js": "chart.js"},
    "@highlightjs/cdn-assets@11.13.0": {"es/highlight.min.js": "highlight.js"},
    "marked@18.4.4": {"lib/marked.esm.js": "marked.js"},
    "lucide-static@1.94.0": {"icon-nodes.json": "icons.js"},
    "@fontsource-variable/inter@5.3.2": {"files/inter-latin-wght-normal.woff2": "inter.woff2"},
}
ICONS = """
    activity book-open bookmark braces chart-column check chevron-down chevron-right columns-3 copy file
    folder folder-tree inbox info kanban layers lock log-out maximize message-square minus moon network pencil play
    plus receipt refresh-cw scale scissors search sun trash undo-2 user workflow x
"""
# CodeMirror comes as many packages that must share their classes, so these exports are bundled into one file.
EDITOR = {
    "codemirror@6.0.2": "EditorView, basicSetup",
    "@codemirror/state@6.7.6": "Prec",
    "@codemirror/view@6.44.5": "keymap",
    "@codemirror/language@6.13.1": "HighlightStyle, syntaxHighlighting",
    "@lezer/highlight@1.2.5": "tags",
    "cm6-graphql@1.0.0": "graphql",
    "graphql@16.16.0": "buildClientSchema, getIntrospectionQuery",
}
BUNDLER = "esbuild@0.28.2"


def adapted(name: str, content: bytes) -> bytes:
    if name == "icons.js":
        icons = json.loads(content)
        return f"export default {json.dumps({icon: icons[icon] for icon in ICONS.split()})};\n".encode()
    if name.endswith(".js"):
        # A bare name needs an import map, which the Content-Security-Policy forbids as inline script.
        content = content.replace(b'from"preact"', b'from"./preact.js"')
        return re.sub(rb"//# sourceMappingURL=\S+\s*$", b"", content)
    return content


def editor(folder: Path) -> tuple[bytes, list[str]]:
    """The bundle, and the licence of each package that went into it."""
    subprocess.check_call(["npm", "install", "--silent", "--prefix", folder, *EDITOR, BUNDLER])
    entry = "".join(f'export {{ {names} }} from "{it.rpartition("@")[0]}";' for it, names in EDITOR.items())
    options = ["--bundle", "--minify", "--format=esm", "--legal-comments=none", "--log-level=error"]
    command = ["node_modules/.bin/esbuild", *options, "--outfile=editor.js", "--metafile=used.json"]
    subprocess.run(command, input=entry, text=True, cwd=folder, check=True)
    used = re.findall(r'"node_modules/((?:@[^/]+/)?[^/]+)/', (folder / "used.json").read_text())
    licences = []
    for package in (folder / "node_modules" / name for name in sorted(set(used))):
        about = json.loads((package / "package.json").read_text())
        texts = [file.read_text().strip() for file in package.glob("[Ll][Ii][Cc][Ee][Nn]*")]
        licences.append(
            f"==== {about['name']}@{about['version']}: editor.js\n\n{[*texts, about['license']][0]}\n"
        )
    return (folder / "editor.js").read_bytes(), licences


def main() -> None:
    files, licences = {}, []
    with tempfile.TemporaryDirectory() as folder:
        for package, wanted in PACKAGES.items():
            packed = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True)
            with tarfile.open(Path(folder, packed.strip())) as archive:
                for source, name in wanted.items():
                    files[name] = adapted(name, archive.extractfile(f"package/{source}").read())
                named = next(name for name in archive.getnames() if name.startswith("package/LICENSE"))
                licence = archive.extractfile(named).read().decode().strip()
            licences.append(f"==== {package}: {', '.join(wanted.values())}\n\n{licence}\n")
        files["editor.js"], bundled = editor(Path(folder))
    files["LICENSES.txt"] = "\n".join(licences + bundled).encode()
    shutil.rmtree(VENDOR, ignore_errors=True)
    VENDOR.mkdir()
    for name, content in files.items():
        (VENDOR / name).write_bytes(content)


if __name__ == "__main__":
    main()
