"""Research from folders and documents, and what happens when its source changes."""

import zipfile

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from mimir import NotePatch

PAGE = """<html><head><title>Tax law</title><style>p {color: red}</style></head>
<body><script>track()</script><p>Round <b>per_item</b> &amp; up.</p><img alt="A chart" src="data:,x"></body></html>"""
WORD = (
    '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    "<body><p><r><t>Words from Word</t></r></p></body></document>"
)


def write_pdf(file, words):
    writer = PdfWriter()
    page = writer.add_blank_page(200, 200)
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in names.items()})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content = ContentStream(None, None)
    content.set_data(f"BT /F 12 Tf 10 100 Td ({words}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(file)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "research").mkdir()
    (folder / "money.md").write_text("# Money\nCents.\n")
    return folder


def test_a_folder_of_documents_is_added_but_for_what_cannot_be_read(folder, cli, pm, add):
    add("a")
    (folder / "tax.html").write_text(PAGE)
    write_pdf(folder / "paper.pdf", "Words from a PDF")
    with zipfile.ZipFile(folder / "memo.docx", "w") as word:
        word.writestr("word/document.xml", WORD)
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (folder / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\2")
    (folder / ".env").write_text("KEY=1\n")
    done = cli("research", "add", "research", "--task", "a")
    assert [name for name in ("broken.pdf", "photo.png") if name not in done.stderr] == []
    assert "4 added, 2 failed" in done.stdout
    assert {note.title: note.text.strip() for note in pm.notes(task_id="a").items} == {
        "memo": "Words from Word",
        "Money": "# Money\nCents.",
        "paper": "Words from a PDF",
        "Tax law": "# Tax law\n\nRound **per_item** & up.\n\nA chart",
    }


def test_adding_again_updates_and_a_changed_source_shows_as_stale(folder, cli, pm):
    def stale():
        return [note["id"] for note in cli("research", "list", "--stale", "--json")["items"]]

    cli("research", "add", "research")
    assert (cli("research", "add", "research", "--json")["unchanged"], stale()) == (["money"], [])
    (folder / "money.md").write_text("# Cash\nWhole cents.\n")
    assert stale() == ["money"]
    assert cli("research", "add", folder / "money.md").stdout.startswith("Updated research money.")
    assert ([(it.title, it.text) for it in pm.notes().items], stale()) == (
        [("Cash", "# Cash\nWhole cents.\n")],
        [],
    )
    (folder / "money.md").unlink()
    assert stale() == ["money"]


def test_an_edit_made_in_mimir_is_not_overwritten(folder, cli, pm):
    cli("research", "add", "research")
    pm.note_update("money", NotePatch(text="Edited"))
    cli("research", "add", "research")
    (folder / "money.md").write_text("Changed too\n")
    assert "mimir note update money" in cli("research", "add", "research/money.md", status=2).stderr
    assert pm.note("money").text == "Edited"
