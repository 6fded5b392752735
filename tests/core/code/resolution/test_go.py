from tests.support.code_graph import inheritance, references

STORE = {
    "go.mod": "module shop\n",
    "store/cart.go": """
        package store
        type Cart struct{ lines []*Line }
        type Line struct{}
        func Open() (*Cart, error) { return nil, nil }
    """,
    "store/pay.go": """
        package store
        func (c *Cart) Pay(cents int) error { return nil }
        func (l Line) Pay() {}
        func (c *Cart) Each() { for _, l := range c.lines { l.Pay() } }
    """,
}


def test_receivers_results_and_fields_have_types_across_a_package():
    main = """
        package main
        import ("shop/store"; other "example.org/lib/store")
        func main() { cart, _ := store.Open(); defer cart.Pay(1) }
        func foreign() { other.Open() }
        func hidden(store struct{ Open func() }) { store.Open() }
        func switched(x any) { switch v := x.(type) { case store.Line: v.Pay() } }
        func mapped() { m := make(map[string]store.Cart); m["a"].Pay(1) }
    """
    assert references(STORE | {"main.go": main}) == {
        "main": "Cart.Pay Open",
        "switched": "Line Line.Pay",
        "mapped": "Cart Cart.Pay",
        "Cart": "Line",
        "Open": "Cart",
        "Cart.Each": "Line.Pay",
    }


def test_embedding_promotes_methods_and_having_the_methods_implements_an_interface():
    sources = STORE | {
        "till/till.go": """
            package till
            import "shop/store"
            type Payer interface { Pay(amount int) error }
            type Till struct{ *store.Cart }
            func (t Till) Close() { t.Pay(0) }
            func Settle(p Payer) { p.Pay(1) }
        """
    }
    found = references(sources)
    assert (found["Till.Close"], found["Settle"]) == ("Cart.Pay", "Payer Payer.Pay")
    assert inheritance(sources) == [
        "Cart IMPLEMENTS Payer",
        "Cart.Pay OVERRIDES Payer.Pay",
        "Till EXTENDS Cart",
        "Till IMPLEMENTS Payer",
    ]


def test_a_package_is_known_by_the_name_that_it_gives_itself():
    assert references(
        {
            "lib/go.mod": "module example.org/go-things/v2\n",
            "lib/a.go": "package stuff\nfunc Do() {}",
            "app/go.mod": "module example.org/app\n",
            "app/main.go": 'package main\nimport "example.org/go-things/v2"\nfunc main() { stuff.Do() }',
        }
    ) == {"main": "Do"}


def test_a_function_that_is_built_for_each_system_is_used_in_each_form():
    sources = {f"sync_{system}.go": "package db\nfunc flush() {}" for system in ("linux", "windows")}
    found = references(sources | {"db.go": "package db\nfunc Close() { flush() }"})
    assert found == {"Close": "sync_linux.go:flush sync_windows.go:flush"}
