from tests.support.code_graph import inheritance, references

CART = """
class Cart:
    def pay(self): ...
class Invoice:
    def pay(self): ...
"""


def used_by(code, name="f"):
    return references({"shop.py": CART, "app.py": f"from shop import *\n{code}"}).get(name, "")


def test_a_local_name_hides_a_definition_and_a_mention_is_a_use():
    source = """
        def total(): ...
        def traced(f): ...
        def hidden(total): return total()
        def looped(): return [total for total in ()]
        @traced
        def passed(): return map(total, ())
        class Till:
            def total(self): ...
            def sum(self): return total()
            alias = total
        print(f"{total()}")
    """
    assert references({"a.py": source}) == {
        "passed": "total traced",
        "Till.sum": "total",
        "Till": "Till.total",
        "a.py:11": "total",
    }


def test_imports_are_followed_through_aliases_packages_and_stars():
    assert references(
        {
            "src/shop/__init__.py": "from .prices import total as price\nfrom .tax import *",
            "src/shop/prices.py": "def total(): ...",
            "src/shop/tax.py": "def vat(): ...",
            "src/shop/plain/rates.py": "def rate(): ...",
            "other.py": "def join(): ...",
            "app.py": """
                import os.path, shop.prices as p, shop
                from shop.plain import rates
                def a(): shop.price(), shop.vat()
                def b(): p.total(), rates.rate()
                def c(): shop.tax.vat(), os.path.join()
                def d():
                    from shop import price
                    price()
            """,
        }
    ) == {"a": "total vat", "b": "rate total", "c": "vat", "d": "total"}


def test_a_method_is_found_by_the_type_of_its_receiver():
    for code in [
        "def f(c: Cart): c.pay()",
        "def f(c: 'Optional[Cart]'): c.pay()",
        "def f(c: Cart | None): c.pay()",
        "def f():\n c = Cart()\n c.pay()",
        "def f(cs: list[Cart]):\n for i, c in enumerate(sorted(cs)): c.pay()",
        "def f(cs: t.Dict[str, Cart]): [c.pay() for _, c in cs.items()]",
        "def f(pair: tuple[int, Cart]):\n _, c = pair\n c.pay()",
        "def f(make: Callable[[], Cart]): make().pay()",
        "def f(c):\n if isinstance(c, Cart): c.pay()",
        "def f(c): cast(Cart, c).pay()",
        "def f():\n try: ...\n except Cart as c: c.pay()",
    ]:
        assert used_by(code) == "Cart Cart.pay", code


def test_types_come_from_results_fields_properties_and_context_managers():
    code = """
class Till:
    def __init__(self, cart: Cart): self.cart = cart
    def __enter__(self): return self
    @property
    def bill(self): return Invoice()
@contextmanager
def opened() -> Iterator[Till]: ...
def f():
    with opened() as till: till.cart.pay()
def g():
    with Till(None) as till: till.bill.pay()
"""
    assert used_by(code) == "Cart.pay opened"
    assert used_by(code, "g") == "Invoice.pay Till Till.__init__ Till.bill"


def test_a_variable_set_again_has_the_new_type_and_one_set_in_a_branch_has_both():
    start = "def f(x):\n c = Cart()\n"
    assert used_by(f"{start} c = Invoice()\n c.pay()") == "Cart Invoice Invoice.pay"
    assert used_by(f"{start} if x: c = Invoice()\n c.pay()") == "Cart Cart.pay Invoice Invoice.pay"


def test_self_and_super_follow_the_order_of_bases():
    sources = {
        "a.py": """
            class Root:
                def run(self): ...
            class Left(Root): ...
            class Right(Root):
                def run(self): ...
            class Both(Left, Right):
                def go(self): self.run()
            class Last(Right):
                def run(self): super().run()
        """
    }
    found = references(sources)
    assert (found["Both.go"], found["Last.run"]) == ("Right.run", "Right.run")
    assert inheritance(sources) == [
        "Both EXTENDS Left",
        "Both EXTENDS Right",
        "Last EXTENDS Right",
        "Last.run OVERRIDES Right.run",
        "Left EXTENDS Root",
        "Right EXTENDS Root",
        "Right.run OVERRIDES Root.run",
    ]


def test_setting_an_inherited_property_uses_it():
    source = """
        class Base:
            @property
            def size(self): ...
        class Jar(Base):
            def fill(self): self.size = 1
    """
    assert references({"a.py": source})["Jar.fill"] == "Base.size"


def test_a_test_uses_the_fixtures_that_it_names():
    found = references(
        {
            "shop.py": CART,
            "tests/conftest.py": "from shop import Cart\n@pytest.fixture\ndef cart():\n    yield Cart()",
            "tests/unit/test_cart.py": "def test_paying(cart, tmp_path): cart.pay()",
        }
    )
    assert found["test_paying"] == "Cart.pay cart"


def test_only_a_name_that_one_member_has_is_guessed():
    source = """
        import os
        class Till:
            def ring_up(self): ...
            def append(self): ...
            def pay(self): ...
        class Invoice:
            def pay(self): ...
        def unknown(x): x.ring_up(), x.append(), x.pay()
        def foreign(x: os.PathLike): x.ring_up(), os.ring_up()
    """
    assert references({"a.py": source}) == {"unknown": "Till.ring_up?"}
