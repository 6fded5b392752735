import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.code.chunks import MAX_LINES
from mimir.core.code.outline import split_lines
from mimir.core.code.parsing import parse
from tests.support.code_graph import mentions

SOURCES = {
    "a.py": '''"""Shapes."""
import os.path
from . import base, units as u

SIDES = 4

class Square(base.Shape):
    # In metres.
    side: float

    @property
    def area(
        self,
    ):
        """The area."""
        def local(): ...
        return power(self.side)
''',
    "a.js": """import { power } from "./maths.js";
const fs = require("fs");
// A square.
export class Square extends Shape {
  area() {
    return power(this.side);
  }
}
export const draw = (shape) => {
  return <Canvas />;
};
""",
    "a.ts": """import type { Shape } from "../shape";
export interface Sized {
  area(): number;
}
export type Id = string;
export class Square implements Sized {
  area(): number {
    return power(2);
  }
}
""",
    "a.tsx": "export function App() {\n  return <Canvas size={1} />;\n}\n",
    "a.go": """package shapes
import "example.org/app/maths"
const Sides = 4
type Square struct {
	side int
}
// Area is in metres.
func (s *Square) Area() int {
	var local = 2
	return maths.Power(s.side)
}
""",
    "a.rs": """use crate::maths::power;
mod units;
/// A square.
#[derive(Debug)]
pub struct Square<T> {
    side: T,
}
impl<T> Shape for Square<T> {
    fn area(&self) -> T {
        power(self.side)
    }
}
""",
    "A.java": """import app.maths.Power;
/** A square. */
public class Square extends Shape {
    private int side;
    @Override
    public int area() {
        return Power.of(side);
    }
}
""",
    "a.c": """#include "maths.h"
#define SIDES 4
typedef struct tag { int side; } square;
int area(square *s);
static char *name(square *s)
{
    int local = 1;
    return format(s);
}
""",
    "a.cpp": """#include <maths/power.hpp>
namespace shapes {
class Square : public Shape {
  int area() const;
};
template <typename T>
T &Square::scale(T by) {
  return maths::power(by);
}
}
""",
    "A.cs": """using App.Maths;
namespace Shapes {
  public class Square : Shape {
    public int Side { get; set; }
    public int Area() {
      return Maths.Power(Side);
    }
  }
}
""",
    "a.rb": """require_relative "maths"
module Shapes
  class Square < Shape
    # In metres.
    def area(scale)
      power(side)
    end
  end
end
""",
    "a.md": """---
title: x
---
# Shapes

Lead one,
in two lines.

More.
```
# not a heading
```
Squares
-------
Lead two.
# C#
""",
}

# Symbols, imports, references, signatures and definitions.
EXPECTED = {
    "a.py": (
        "constant SIDES 5-5, class Square 7-17, method Square.area 11-17",
        "os.path .base .units",
        "Square>Shape Square.area>side Square.area>power Square.area>property",
        "7-7 11-14",
        "1-1 5-5 7-15",
    ),
    "a.js": (
        "constant fs 2-2, class Square 4-8, method Square.area 5-7, function draw 9-11",
        "./maths.js fs",
        "Square>Shape Square.area>side Square.area>power draw>Canvas",
        "4-5 9-9",
        "2-5 8-9",
    ),
    "a.ts": (
        "type Sized 2-4, declaration Sized.area 3-3, type Id 5-5, class Square 6-10, method Square.area 7-9",
        "../shape",
        "Square>Sized Square.area>power",
        "2-3 5-7",
        "2-7 10-10",
    ),
    "a.tsx": ("function App 1-3", "", "App>Canvas", "1-1", "1-1"),
    "a.go": (
        "constant Sides 3-3, type Square 4-6, method Square.Area 8-11",
        "example.org/app/maths",
        "Square.Area>side Square.Area>Power",
        "4-4 8-8",
        "3-8",
    ),
    "a.rs": (
        "type Square 4-7, class Square 8-12, method Square.area 9-11",
        "crate::maths::power units",
        "Square>Shape Square.area>power",
        "4-5 8-9",
        "3-9 12-12",
    ),
    "A.java": (
        "class Square 3-9, method Square.area 5-8",
        "app.maths.Power",
        "Square>Shape Square.area>of",
        "3-3 5-6",
        "2-6 9-9",
    ),
    "a.c": (
        "constant SIDES 2-2, type square 3-3, declaration area 4-4, function name 5-9",
        "maths.h",
        "name>format",
        "3-5",
        "2-5",
    ),
    "a.cpp": (
        "module shapes 2-10, class shapes.Square 3-5, declaration shapes.Square.area 4-4, "
        "method shapes.Square.scale 6-9",
        "maths/power.hpp",
        "shapes.Square>Shape shapes.Square.scale>power",
        "2-4 6-7",
        "2-7 10-10",
    ),
    "A.cs": (
        "module Shapes 2-9, class Shapes.Square 3-8, method Shapes.Square.Area 5-7",
        "App.Maths",
        "Shapes.Square>Shape Shapes.Square.Area>Power",
        "2-3 5-5",
        "2-5 8-9",
    ),
    "a.rb": (
        "module Shapes 2-9, class Shapes.Square 3-8, method Shapes.Square.area 5-7",
        "maths",
        "Shapes.Square>Shape Shapes.Square.area>power",
        "2-3 5-5",
        "2-5 8-9",
    ),
    "a.md": (
        "section Shapes 4-15, section Squares 13-15, section C# 16-16",
        "",
        "",
        "4-4 13-14 16-16",
        "4-4 6-7 13-16",
    ),
}


def summary(path):
    parsed = parse(path, SOURCES[path])
    return (
        ", ".join(f"{s.kind} {s.name} {s.start}-{s.end}" for s in parsed.symbols),
        " ".join(parsed.imports),
        mentions(parsed),
        " ".join(f"{start}-{end}" for start, end in parsed.signatures),
        " ".join(f"{start}-{end}" for start, end in parsed.definitions),
    )


@pytest.mark.parametrize("path", SOURCES)
def test_symbols_imports_references_and_views(path):
    assert summary(path) == EXPECTED[path]


def test_a_comment_is_in_the_chunk_of_the_definition_below_it():
    assert parse("a.go", SOURCES["a.go"]).chunks == [
        (1, 1, "", "top_level"),
        (2, 2, "", "imports"),
        (3, 3, "", "top_level"),
        (4, 6, "Square", "code"),
        (7, 11, "Square.Area", "code"),
    ]


def test_a_long_docstring_is_a_chunk_apart_from_its_code():
    text = 'def f():\n    """\n' + "    Words.\n" * 10 + '    """\n    return 1\n'
    assert parse("a.py", text).chunks == [(1, 13, "f", "documentation"), (14, 14, "f", "code")]


def test_other_text_is_cut_at_blank_lines():
    paragraph = "line\n" * (MAX_LINES * 3 // 4)
    parsed = parse("notes.txt", f"{paragraph}\n{paragraph}")
    size = paragraph.count("\n")
    assert parsed.chunks == [(1, size, "", "top_level"), (size + 2, 2 * size + 1, "", "top_level")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(sorted(SOURCES)), st.integers(0, 250), st.integers(0, 40), st.text(max_size=5))
def test_broken_code_still_has_each_written_line_in_one_chunk(path, at, removed, added):
    text = SOURCES[path][:at] + added + SOURCES[path][at + removed :]
    parsed, lines = parse(path, text), split_lines(text)
    chunked = [n for start, end, *_ in parsed.chunks for n in range(start, end + 1) if lines[n - 1].strip()]
    assert chunked == [n for n, line in enumerate(lines, 1) if line.strip()]
    ranges = [*parsed.signatures, *parsed.definitions, *((s.start, s.end) for s in parsed.symbols)]
    assert all(1 <= start <= end <= len(lines) for start, end in ranges)
