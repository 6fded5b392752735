"""Each language on a small source. `test_parsing.py` has the first ones, and what all have in common."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.code.outline import split_lines
from mimir.core.code.parsing import parse
from mimir.core.code.references import Resolver
from tests.support.code_graph import mentions, references

SOURCES = {
    "a.kt": """package shapes
import app.maths.Power
const val SIDES = 4
/** A square. */
class Square(val side: Int) : Shape(), Sized {
    companion object { fun unit() = Square(1) }
    override fun area(): Int {
        open = true
        return maths.power(side)
    }
}
interface Sized { fun area(): Int }
@Target(AnnotationTarget.CLASS)
annotation class Drawn
""",
    "a.swift": """import Maths
protocol Sized {
  func area() -> Int
}
struct Square: Sized {
  let side: Int
#if DEBUG
  var label: String {
    describe(side)
  }
#endif
  func area() -> Int {
    return maths.power(side)
  }
}
extension Square {
  init() { self.init(side: 1) }
}
""",
    "a.php": """<?php
namespace App\\Shapes;
use App\\Maths\\{Power, Root as R};
require_once __DIR__ . '/units.php';
final class Square extends Shape
{
    const SIDES = 4;
    public function area(): int
    {
        return Power::of($this->side());
    }
}
?>
<p>Not code.</p>
""",
    "a.scala": """package shapes
import app.maths.{Power, Root => R}
trait Sized:
  def area: Int
case class Square(side: Int) extends Shape with Sized {
  def area: Int = {
    maths.power(side)
  }
}
object Square {
  val Sides = 4
}
""",
    "a.tf": """variable "region" {
  type = string
}
locals {
  prefix = "shop-${var.region}"
}
# Kept for a year.
resource "aws_s3_bucket" "logs" {
  bucket = local.prefix
  logging {
    key = data.aws_kms_key.main.arn
  }
}
data "aws_kms_key" "main" {}
module "network" {
  source = "./network"
  bucket = aws_s3_bucket.logs.id
}
""",
    "a.sh": """. "$(dirname "$0")/lib.sh"
readonly PORT=80
# Starts it.
start() {
  local tries=3
  wait_for "$PORT"
}
""",
    "bin/deploy": "#!/usr/bin/env bash\nmain() {\n  upload\n}\n",
    "bin/manage": "#!/usr/bin/python3.11\ndef main():\n    serve()\n",
    "a.vue": """<template>
  <p v-if="a < b">Größe: {{ area() }}</p>
</template>
<!-- <script>function old() {}</script> -->
<script setup lang="ts" generic="T extends Box<number>">
import Canvas from "./Canvas.vue";
function area(): number {
  return power(2);
}
</script>
<style>p { color: red }</style>
""",
    "a.svelte": """<script module>
  export const SIDES = 4;
</script>
<script lang="ts">
  import { power } from "$lib/maths";
  const area = () => {
    return power(2);
  };
</script>
<script type="application/ld+json">{ "a": 1 }</script>
{#if SIDES < 5}<p>{area()}</p>{/if}
""",
    "a.rst": """======
Shapes
======
.. include:: intro.rst

Lead one,
in two lines.

.. _squares:
Squares
=======

An example::

    Not a title
    -----------

----

Area
----
.. toctree::
   :maxdepth: 1

   Units <units/index>

Circles
=======
""",
    "postgres.sql": """\\ir types.sql
-- What was bought.
CREATE TABLE IF NOT EXISTS shop."order" (
  customer int REFERENCES customers,
  note text DEFAULT 'create table none;'
);
CREATE OR REPLACE FUNCTION total(
  id int
) RETURNS int AS $body$
BEGIN
  CREATE TEMP TABLE scratch AS SELECT 1;
  RETURN (SELECT net(id) FROM shop."order");
END;
$body$ LANGUAGE plpgsql;
GRANT CREATE ON SCHEMA shop TO clerk;
ALTER TABLE ONLY customers ADD COLUMN age int;
CREATE UNIQUE INDEX by_age ON customers (age);
""",
    "mysql.sql": """# It's a dump.
CREATE TABLE `jars` (`label` text COMMENT 'a jar\\'s name') ENGINE=InnoDB;
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE fill()
BEGIN
  IF 1 THEN UPDATE jars SET label = ''; END IF;
END$$
DELIMITER ;
create view full_jars as select * from jars;
""",
    "server.sql": """CREATE TABLE [dbo].[Jars] (Id int)
GO
CREATE OR ALTER PROC dbo.Fill @id AS int
AS
  SET NOCOUNT ON;
  EXEC dbo.Wash;
GO
""",
    "sqlite.sql": """CREATE TRIGGER stamp AFTER INSERT ON jars
BEGIN
  UPDATE shelves SET n = CASE WHEN n THEN 1 ELSE 0 END;
  DELETE FROM drafts;
END;
INSERT INTO lids VALUES (1);
""",
    "macros.h": """SHOP_BEGIN_NAMESPACE
namespace shop SHOP_VISIBLE(default) {
class SHOP_API SHOP_DEPRECATED("old") Shelf final : public Store {
  Q_OBJECT
  Q_PROPERTY(int size READ size)
 public:
  SHOP_API explicit Shelf(int size) SHOP_NOEXCEPT;
  SHOP_API virtual DWORD Put(int jar) const SHOP_LOCKS(mutex) = 0;
 public Q_SLOTS:
  void Clear() { SHOP_CHECK(size); }
 signals:
  void Full();
  Q_DISABLE_COPY(Shelf)
};
struct SHOP_API RGB { int red; };
}
SHOP_END_NAMESPACE
""",
    "macros.c": """SHOP_PUBLIC(char *) label(int jar);
SHOP_API BOOL WINAPI weigh(struct JAR *jar) __THROW __nonnull((1));
unsigned char *MD5(const char *text);
FILE *log_file;
static SHOP_INLINE int count(void) {
  return (int) MAX_JARS;
}
""",
    "macros.rs": """// Größe
cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod unix;
        pub fn open() { connect() }
    } else {
        cfg_net! {
            /// A socket.
            pub struct Socket;
        }
    }
}
impl Socket {
    cfg_io! { pub async fn read(&self) {} }
}
lazy_static! { static ref NAMES: Vec<u8> = vec![]; }
bitflags! { pub struct Mode: u32 { const READ = 1; } }
routes! { "/" => home }
fn build() { quote! { fn generated() {} }; }
""",
}

# Symbols, imports, references, signatures and definitions.
EXPECTED = {
    "a.kt": (
        "constant SIDES 3-3, class Square 5-11, method Square.unit 6-6, method Square.area 7-10, "
        "type Sized 12-12, declaration Sized.area 12-12, class Drawn 14-14",
        "app.maths.Power",
        "Square>Shape Square>Sized Square.unit>Square Square.area>power",
        "5-7 12-12 14-14",
        "3-7 11-12 14-14",
    ),
    "a.swift": (
        "type Sized 2-4, declaration Sized.area 3-3, class Square 5-15, method Square.label 8-10, "
        "method Square.area 12-14, class Square 16-18, method Square.init 17-17",
        "Maths",
        "Square>Sized Square.label>describe Square.area>power Square.init>init",
        "2-3 5-5 8-8 12-12 16-17",
        "2-8 11-12 15-18",
    ),
    "a.php": (
        "class Square 5-12, constant Square.SIDES 7-7, method Square.area 8-11",
        "App\\Maths.Power App\\Maths.Root /units.php",
        "Square>Shape Square.area>Power Square.area>side Square.area>of",
        "5-5 8-8",
        "5-8 12-12",
    ),
    "a.scala": (
        "class Sized 3-4, declaration Sized.area 4-4, class Square 5-9, "
        "method Square.area 6-8, class Square 10-12, constant Square.Sides 11-11",
        "import app.maths.{Power, Root => R}",
        "Square>Shape Square>Sized Square.area>power",
        "3-6 10-10",
        "3-6 9-12",
    ),
    "a.tf": (
        "type variable.region 1-3, constant locals.prefix 5-5, type aws_s3_bucket.logs 8-13, "
        "type data.aws_kms_key.main 14-14, type module.network 15-18",
        "./network",
        "locals.prefix>var.region aws_s3_bucket.logs>data.aws_kms_key.main aws_s3_bucket.logs>local.prefix "
        "module.network>aws_s3_bucket.logs",
        "1-1 8-8 14-15",
        "1-3 5-5 7-18",
    ),
    "a.sh": ("constant PORT 2-2, function start 4-7", "/lib.sh", "start>wait_for", "4-4", "2-4"),
    "bin/deploy": ("function main 2-4", "", "main>upload", "2-2", "1-2"),
    "bin/manage": ("function main 2-3", "", "main>serve", "2-2", "1-2"),
    "a.vue": ("function area 7-9", "./Canvas.vue", "area>power", "7-7", "7-7"),
    "a.svelte": ("constant SIDES 2-2, function area 6-8", "$lib/maths", "area>power", "6-6", "2-2 6-6"),
    "a.rst": (
        "section Shapes 1-28, section Squares 10-26, section Area 20-26, section Circles 27-28",
        "intro.rst units/index",
        "",
        "1-3 10-11 20-21 27-28",
        "1-3 6-7 10-11 13-13 20-21 27-28",
    ),
    "postgres.sql": (
        "type shop.order 3-6, function total 7-14, declaration customers 16-16, declaration by_age 17-17",
        "types.sql",
        "shop.order>customers total>net total>order customers>customers by_age>customers",
        "3-3 7-9 16-17",
        "2-9 16-17",
    ),
    "mysql.sql": (
        "type jars 2-2, function fill 4-7, type full_jars 9-9",
        "",
        "fill>jars full_jars>jars",
        "2-2 4-4 9-9",
        "2-2 4-4 9-9",
    ),
    "server.sql": ("type dbo.Jars 1-1, function dbo.Fill 3-6", "", "dbo.Fill>wash", "1-1 3-3", "1-1 3-3"),
    "sqlite.sql": ("function stamp 1-5", "", "stamp>jars stamp>shelves stamp>drafts", "1-1", "1-1"),
    "macros.h": (
        "module shop 2-16, class shop.Shelf 3-14, declaration shop.Shelf.Shelf 7-7, declaration shop.Shelf.Put 8-8, "
        "method shop.Shelf.Clear 10-10, declaration shop.Shelf.Full 12-12, type shop.RGB 15-15",
        "",
        "shop.Shelf>Store shop.Shelf.Clear>SHOP_CHECK",
        "2-3 7-8 10-10 12-12 15-15",
        "2-16",
    ),
    "macros.c": (
        "declaration label 1-1, declaration weigh 2-2, declaration MD5 3-3, constant log_file 4-4, function count 5-7",
        "",
        "",
        "1-3 5-5",
        "1-5",
    ),
    "macros.rs": (
        "function open 5-5, type Socket 9-9, class Socket 13-15, method Socket.read 14-14, "
        "constant NAMES 16-16, type Mode 17-17, function build 19-19",
        "unix",
        "open>connect NAMES>vec build>quote",
        "5-5 9-9 13-14 17-17 19-19",
        "5-5 8-9 13-17 19-19",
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


def test_a_class_whose_base_is_conditional_keeps_its_members():
    text = "class SHOP_API Till\n#ifdef QT\n: public QObject\n#else\n: Base\n#endif\n{\n  int sum();\n};\n"
    assert [symbol.name for symbol in parse("a.h", text).symbols] == ["Till", "Till.sum"]


def test_a_line_that_the_bash_grammar_cannot_read_costs_no_function():
    text = "a() {\n  case $1 in\n    $M\\;*|*\\;$M\\;*) : <>/dev/tty ;;\n  esac\n}\nb()\n{\n  a\n}\n"
    assert parse("a.sh", text).symbols == [("a", "function", 1, 5), ("b", "function", 6, 9)]


def test_kotlin_that_ends_in_an_annotation_is_parsed():
    assert parse("a.kt", "val x = 1\n@Test").symbols[0].name == "x"


def test_terraform_tells_namesakes_apart_and_follows_a_module_to_its_output():
    sources = {
        "main.tf": """
            resource "aws_vpc" "this" {}
            module "net" { source = "./net" }
            resource "aws_subnet" "this" {
              vpc = aws_vpc.this[0].id
              range = "${var.size}/${module.net.range}"
            }
        """,
        "variables.tf": 'variable "size" {}',
        "net/outputs.tf": 'output "range" { value = var.size }',
    }
    assert references(sources) == {"aws_subnet.this": "aws_vpc.this module.net output.range variable.size"}


def test_a_migration_refers_to_the_table_that_it_alters_in_any_case():
    sources = {"1.sql": "CREATE TABLE Jars (id int);", "2.sql": "ALTER TABLE JARS ADD size int;"}
    assert references(sources) == {"JARS": "Jars?"}


def test_components_and_notebooks_refer_to_what_they_import():
    sources = {
        "src/lib/maths.ts": "export function power() {}",
        "src/A.svelte": '<script>\nimport { power } from "$lib/maths";\nfunction a() { power() }\n</script>',
        "src/B.vue": '<script>\nimport { power } from "@/lib/maths";\nfunction b() { power() }\n</script>',
        "shop.py": "def total(): ...",
        "shop.ipynb": "# %% cell 1 [python]\nimport shop\n\n# %% cell 2 [python]\ndef c(): shop.total()",
    }
    assert references(sources) == {"a": "power", "b": "power", "c": "total"}


PATHS = """
src/main/kotlin/org/shop/Cart.kt src/main/java/org/shop/Tax.java lib/models/Jar.kt src/org/shop/Till.scala
Sources/Maths/Power.swift Sources/Maths/Roots/Square.swift src/Models/Cart.php src/Kernel.php inc/units.php
infra/network/main.tf infra/network/outputs.tf scripts/lib.sh db/types.sql docs/units/index.rst
web/src/Canvas.vue web/src/lib/maths.ts web/src/lib/cart.svelte.ts web/src/lib/Cart.svelte
web/src/order.sql.ts web/src/order.ts analysis.ipynb analysis.py
"""


@pytest.mark.parametrize(
    ("importer", "name", "expected"),
    [
        ("Main.kt", "org.shop.Tax", "src/main/java/org/shop/Tax.java"),
        ("Main.java", "org.shop.Cart", "src/main/kotlin/org/shop/Cart.kt"),
        ("Main.kt", "org.shop.models.Jar.Companion.empty", "lib/models/Jar.kt"),
        ("Main.kt", "java.models.Jar", ""),
        (
            "Main.scala",
            "import org.shop.{Tax => T, Till}",
            "src/main/java/org/shop/Tax.java src/org/shop/Till.scala",
        ),
        ("Main.scala", "import org.shop.Till._", "src/org/shop/Till.scala"),
        ("Tests/A.swift", "Maths", "Sources/Maths/Power.swift Sources/Maths/Roots/Square.swift"),
        ("index.php", "App\\Models\\Cart", "src/Models/Cart.php"),
        ("index.php", "App\\Models.Cart", "src/Models/Cart.php"),
        ("index.php", "App\\Kernel", "src/Kernel.php"),
        ("index.php", "Vendor\\Http\\Kernel", ""),
        ("src/Kernel.php", "/../inc/units.php", "inc/units.php"),
        ("infra/main.tf", "./network", "infra/network/main.tf infra/network/outputs.tf"),
        ("infra/main.tf", "hashicorp/network", ""),
        ("scripts/run.sh", "/lib.sh", "scripts/lib.sh"),
        ("scripts/run.sh", "./scripts/lib.sh", "scripts/lib.sh"),
        ("db/all.sql", "types.sql", "db/types.sql"),
        ("docs/index.rst", "units/index", "docs/units/index.rst"),
        ("web/src/main.ts", "./Canvas.vue", "web/src/Canvas.vue"),
        ("web/src/App.svelte", "$lib/maths", "web/src/lib/maths.ts"),
        ("web/src/App.svelte", "$lib/Cart.svelte", "web/src/lib/Cart.svelte"),
        ("web/src/App.svelte", "./lib/cart.svelte", "web/src/lib/cart.svelte.ts"),
        ("web/src/main.ts", "./order.sql", "web/src/order.sql.ts"),
        ("report.ipynb", "analysis", "analysis.py"),
    ],
)
def test_an_import_finds_its_files(importer, name, expected):
    assert Resolver(PATHS.split()).resolve(importer, [name]) == expected.split()


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.sampled_from(sorted(SOURCES)), st.integers(0, 450), st.integers(0, 40), st.text(max_size=5))
def test_broken_code_still_has_each_written_line_in_one_chunk(path, at, removed, added):
    text = SOURCES[path][:at] + added + SOURCES[path][at + removed :]
    parsed, lines = parse(path, text), split_lines(text)
    chunked = [n for start, end, *_ in parsed.chunks for n in range(start, end + 1) if lines[n - 1].strip()]
    assert chunked == [n for n, line in enumerate(lines, 1) if line.strip()]
    assert parsed.fits(len(lines))
