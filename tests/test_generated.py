from mimir.client.transport.documents import documents
from tests.generate import ROOT, generated, root_fields


def test_the_generated_files_are_current():
    expected = generated()
    found = {path: (ROOT / path).read_text("utf-8") for path in expected if (ROOT / path).exists()}
    assert found == expected, "run `make generate`"
    assert documents().keys() == {name for _, name, _ in root_fields()}
