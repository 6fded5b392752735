"""Languages that have no reader, and are resolved by name and nearness."""

import pytest

from mimir.core.code.parsing import parse
from tests.support.code_graph import inheritance, references

JAVA = {
    "shop/Base.java": "class Base { void open() {} void count() {} }",
    "shop/Opens.java": "interface Opens { void open(); }",
    "far/Tax.java": "class Tax { int rate() { return 1; } }",
    "shop/Till.java": """
        import shop.Base;
        class Till extends Base implements Opens {
            void open() { super.open(); }
            void close() { open(); count(); tax.rate(); }
        }
    """,
}


def test_a_name_is_certain_only_in_the_file_or_one_that_it_imports():
    assert references(JAVA) == {
        "Till": "Base Opens?",
        "Till.open": "Base.open",
        "Till.close": "Base.count Tax.rate? Till.open",
    }


def test_the_names_in_a_class_header_are_its_bases():
    assert inheritance(JAVA) == [
        "Till EXTENDS Base",
        "Till IMPLEMENTS Opens",
        "Till.open OVERRIDES Base.open",
        "Till.open OVERRIDES Opens.open",
    ]


def test_a_use_outside_any_symbol_belongs_to_its_statement():
    assert references({"run.rb": "def start\nend\n\nstart(\n1)\n"}) == {"run.rb:4": "start"}


def test_sql_is_linked_by_name():
    sources = {"a.sql": "create table carts (id int);\ncreate view open_carts as select * from carts;"}
    assert references(sources) == {"open_carts": "carts"}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("A.java", "class A {\n@Test\nvoid adds() {}\nvoid helper() {}\n}"),
        ("a.rs", "#[tokio::test]\nfn adds() {}\nfn helper() {}\n"),
        ("A.cs", "class A {\n[Fact]\nvoid adds() {}\nvoid helper() {}\n}"),
    ],
)
def test_an_annotation_marks_a_test(path, source):
    parsed = parse(path, source)
    assert [parsed.symbols[at].short_name for at in parsed.tests] == ["adds"]
