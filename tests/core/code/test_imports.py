import pytest

from mimir.core.code.references import Resolver

PATHS = """
src/app/__init__.py src/app/os.py src/app/db/__init__.py src/app/db/models.py
web/src/api/index.ts web/src/cart.service.ts web/src/view.tsx
pkg/store/a.go pkg/store/b.go src/maths/mod.rs src/maths/power.rs
src/main/java/org/shop/Cart.java include/shop/cart.h src/util.h Shop.Core/Models/Cart.cs lib/shop/cart.rb
"""


@pytest.mark.parametrize(
    ("importer", "name", "expected"),
    [
        ("tests/a.py", "app.db.models.Model", "src/app/db/models.py"),
        ("tests/a.py", "app.db.connect", "src/app/db/__init__.py"),
        ("src/app/db/models.py", "..os.sep", "src/app/os.py"),
        ("tests/a.py", "os.path", ""),
        ("web/src/view.tsx", "./api", "web/src/api/index.ts"),
        ("web/src/api/index.ts", "../cart.service", "web/src/cart.service.ts"),
        ("web/src/api/index.ts", "@/view.js", "web/src/view.tsx"),
        ("web/src/view.tsx", "api", ""),
        ("main.go", "example.org/shop/pkg/store", "pkg/store/a.go pkg/store/b.go"),
        ("main.go", "container/store", ""),
        ("src/main.rs", "crate::maths::power::square", "src/maths/power.rs"),
        ("src/main.rs", "maths", "src/maths/mod.rs"),
        ("Main.java", "org.shop.Cart", "src/main/java/org/shop/Cart.java"),
        ("src/main.c", "shop/cart.h", "include/shop/cart.h"),
        ("src/main.cpp", "util.h", "src/util.h"),
        ("Program.cs", "Shop.Core.Models", "Shop.Core/Models/Cart.cs"),
        ("bin/run.rb", "shop/cart", "lib/shop/cart.rb"),
    ],
)
def test_an_import_finds_its_files(importer, name, expected):
    assert Resolver(PATHS.split()).resolve(importer, [name]) == expected.split()


def test_a_package_that_is_the_root_imports_itself_by_name():
    resolver = Resolver(["__init__.py", "db.py", "json.py"])
    assert resolver.resolve("cart.py", ["shop.db.connect", "json"]) == ["db.py"]
