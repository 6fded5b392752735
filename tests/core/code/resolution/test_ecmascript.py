from mimir.core.code.parsing import parse
from tests.support.code_graph import inheritance, references

CART = "export class Cart { pay() {} }\nexport class Invoice { pay() {} }"


def symbols(path, text):
    parsed = parse(path, text)
    return [f"{s.kind} {s.name}{' (test)' * (at in parsed.tests)}" for at, s in enumerate(parsed.symbols)]


def test_exports_are_followed_through_barrels_and_only_exports_are():
    assert references(
        {
            "lib/a.ts": "function hidden() {}\nexport function one() {}\nexport default function two() {}",
            "lib/b.ts": "export function hidden() {}",
            "lib/index.ts": """
                export * from "./a"
                export * from "./b.js"
                export { default as second } from "./a"
                export * as b from "./b"
            """,
            "app.tsx": """
                import { one as first, second, hidden, b } from "./lib"
                import * as lib from "./lib"
                const a = () => [first, second(), hidden()]
                const c = () => b.hidden(<lib.one />)
                function shadowed() { first(); function first() {} }
            """,
        }
    ) == {"a": "lib/b.ts:hidden one two", "c": "lib/b.ts:hidden one"}


def test_tsconfig_paths_base_url_and_workspaces_say_where_an_import_leads():
    assert references(
        {
            "tsconfig.base.json": '{"compilerOptions": {"baseUrl": "web", "paths": {"#util/*": ["tools/*"]},}}',
            "web/tsconfig.json": '// Ours.\n{"extends": ["./tsconfig", "../tsconfig.base"]}',
            "web/tools/text.ts": "export function trim() {}",
            "web/api/index.ts": "export function get() {}",
            "ui/package.json": '{"name": "@shop/ui", "exports": {".": {"import": "./dist/main.js"}}}',
            "ui/src/main.ts": "export function Button() {}",
            "broken/tsconfig.json": "{",
            "web/pages/home.ts": """
                import { trim } from "#util/text"
                import { get } from "api"
                import { Button } from "@shop/ui"
                export const home = () => trim(get(Button))
            """,
        }
    ) == {"home": "Button get trim"}


def test_a_method_is_found_by_the_type_of_its_receiver():
    for code in [
        "function f(c?: Cart | null) { c!.pay() }",
        "function f() { const c = new Cart(); return () => c.pay() }",
        "function f({ c }: { c: Cart }) { c.pay() }",
        "function f(cs: Cart[]) { cs.filter(Boolean).forEach((c) => c.pay()) }",
        "function f(cs: Map<string, Cart>) { for (const [, c] of cs) c.pay() }",
        "async function f(get: () => Promise<Cart>) { (await get()).pay() }",
        "function f<T extends Cart>(c: T) { c.pay() }",
        "function f(c) { (c as Cart).pay() }",
        "function f(c) { if (c instanceof Cart) c.pay() }",
    ]:
        sources = {"shop.ts": CART, "app.ts": f"import {{ Cart }} from './shop'\n{code}"}
        assert references(sources) == {"f": "Cart Cart.pay"}, code


def test_a_callback_has_the_parameters_of_the_type_that_it_is_given_to():
    declarations = f"""{CART}
        type Handler = (id: string, cart: Cart) => void
        function on(event: string, handler: Handler) {{}}
        class Till {{ constructor(options: {{ paid?(cart: Cart): void }}) {{}} }}
    """
    for code in [
        "function f() { on('paid', (_, c) => c.pay()) }",
        "function f() { new Till({ paid: (c) => c.pay() }) }",
        "function f() { new Till({ paid(c) { c.pay() } }) }",
        "const f: Handler = (_, c) => c.pay()",
        "function f(): Handler { return function (_, c) { c.pay() } }",
    ]:
        used = references({"a.ts": declarations + code})["f"].split()
        assert [name for name in used if ".pay" in name] == ["Cart.pay"], code


def test_the_key_of_an_option_is_no_use_of_its_namesake():
    source = "class Jar { fill() {} }\nfunction f() { outside({ fill: (x) => x.length }) }"
    assert references({"a.ts": source}) == {}


def test_a_guard_narrows_its_argument():
    source = f"{CART}\nfunction isCart(x): x is Cart {{}}\nfunction f(x) {{ if (isCart(x)) x.pay() }}"
    assert references({"a.ts": source})["f"] == "Cart.pay isCart"


def test_this_super_fields_and_interfaces():
    sources = {
        "a.ts": f"""{CART}
            interface Opens {{ open(): void }}
            class Shop {{ constructor() {{}} open() {{}} }}
            class Till extends Shop implements Opens {{
                #bill = new Invoice()
                constructor(private cart: Cart) {{ super() }}
                open() {{ super.open(); this.cart.pay(); [1].map(() => this.#bill.pay()) }}
            }}
        """
    }
    found = references(sources)
    assert found["Till.open"] == "Cart.pay Invoice.pay Shop.open"
    assert found["Till.constructor"] == "Cart Shop.constructor"
    assert inheritance(sources) == [
        "Till EXTENDS Shop",
        "Till IMPLEMENTS Opens",
        "Till.open OVERRIDES Opens.open",
        "Till.open OVERRIDES Shop.open",
    ]


def test_commonjs_and_prototypes():
    found = references(
        {
            "till.js": """
                function Till() {}
                Till.prototype.open = function () { this.count() }
                Till.prototype.count = function () {}
                module.exports = Till
            """,
            "util.js": "function trim() {}\nmodule.exports = { trim, pad() {} }\nexports.cut = () => {}",
            "app.js": """
                const Till = require("./till")
                const { trim, pad, cut } = require("./util")
                function main() { new Till().open(trim(), pad(), cut()) }
            """,
        }
    )
    assert (found["open"], found["main"]) == ("count", "app.js:Till cut open pad till.js:Till trim")


def test_a_test_is_a_symbol_named_by_its_title():
    source = f"""{CART}
        describe("a cart", () => {{
            let cart
            beforeEach(() => {{ cart = new Cart() }})
            it("pays v1.2", () => {{ cart.pay() }})
            test.each([1])(`adds %d`, async function (n) {{}})
            test.describe("no test", () => {{}})
        }})
    """
    assert symbols("a.test.js", source)[4:] == ["function pays v1.2 (test)", "function adds %d (test)"]
    assert references({"a.test.js": source}) == {"a.test.js:3": "Cart", "pays v1.2": "Cart.pay"}


def test_a_function_in_a_wrapper_is_a_function():
    source = """
        export const save = withUser(async (form) => {})
        const Jar = memo(forwardRef(function (props, ref) {}))
        const ids = jars.map((jar) => jar.id)
        export default observer(() => {})
    """
    assert symbols("a.tsx", source) == ["function save", "function Jar", "constant ids", "function default"]


def test_typescript_that_the_grammar_lacks_is_still_read():
    source = """export type * from "./types"
interface Maker<in out T> {
    <A>(first: A): A
    // With a name.
    <A>(name: string, first: A): A
}
function make() {}
"""
    assert symbols("a.ts", source) == ["type Maker", "function make"]
