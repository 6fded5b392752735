"""Cycles, great depth and broken code end in an answer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.code_graph import inheritance, references, resolved

DEEP = 3000


def test_cyclic_imports_bases_and_values_resolve_to_what_is_there():
    sources = {
        "a.py": """
            from b import *
            from b import B, ghost
            class A(B):
                def one(self): self.two(), self.absent(), ghost(), x.y()
            x = x.y
        """,
        "b.py": "from a import *\nfrom a import A, ghost\nclass B(A):\n    def two(self): ...",
    }
    assert references(sources)["A.one"] == "B.two x"
    assert inheritance(sources) == ["A EXTENDS B", "B EXTENDS A"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", f"def g(): ...\ndef f(): return {'h(' * DEEP}g(){')' * DEEP}"),
        ("a.py", f"def g(): ...\ndef f(): return g(){'.h()' * DEEP}{' + 1' * DEEP}"),
        ("a.py", f"def g(): ...\ndef f(x: {'a[' * DEEP}g{']' * DEEP}): ..."),
        ("a.js", f"function g() {{}}\nfunction f() {{ {'() => {' * DEEP}g(){'}' * DEEP} }}"),
        (
            "a.ts",
            f"function g() {{}}\nfunction f({'[' * DEEP}x{']' * DEEP}) {{ {'[{a:' * DEEP}g{'}]' * DEEP} }}",
        ),
        ("a.go", f"package a\nfunc g() {{}}\nfunc f() {{ {'if x {' * DEEP}g(){'}' * DEEP} }}"),
    ],
    ids=["calls", "chain", "annotation", "closures", "patterns", "blocks"],
)
def test_a_use_is_found_at_any_depth(path, source):
    assert references({path: source}) == {"f": "g"}


def test_long_chains_of_bases_and_of_exports_are_cut_short():
    classes = "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(DEEP))
    modules = {f"m{n}.py": f"from m{n + 1} import x" for n in range(DEEP // 10)}
    sources = modules | {"a.py": f"from m0 import x\n{classes}def f(): C{DEEP}().absent(x)"}
    assert references(sources)["f"] == f"C{DEEP}"


WORDS = """
a b A self this super class def function func type interface import export from as default for in of with
return new extends module.exports require lambda async var const switch case range struct isinstance cast
( ) ( ) [ ] { } { } < > . , : ; = := => -> * ... ? ! | @ "a" 1
"""


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.sampled_from(["a.py", "a.js", "a.tsx", "a.go"]), st.lists(st.sampled_from([*WORDS.split(), "\n"])))
def test_any_run_of_tokens_can_be_linked(path, tokens):
    assert list(resolved({path: " ".join(tokens)})) == [path]
