"""Expressions: how a value is reached, in a form that is the same for every language.

An expression is a head and then steps, with spaces between them. Local variables are gone from it: after
`cart = shop.open()`, the use `cart.pay` is `shop .open () .pay`.

    Cart     what the file declares or imports as `Cart`
    #Cart    the class or namespace `Cart` itself
    @./cart  the module that the file imports so
    ~pay     the nearest `pay`, in a language that has no reader
    ?        a value of which nothing is known

    .pay     its member `pay`               :pay     the same, without that counting as a use
    ()       what calling it gives          !        an instance of it
    []       what indexing it gives         <0>      its first item, as in `a, b = pair`
    <for>    what a loop over it gives      <with>   what `with` gives
    <super>  its bases                      ^list    a list of it

A `^` step wraps the value, and a later step unwraps it. So `list[Cart]` is `Cart ! ^list`, and a function
that returns a cart is `Cart ! ^()`.
"""

from collections.abc import Iterable, Mapping

# The expressions that may give a value, as for a variable that is set twice.
Value = tuple[str, ...]
# What is left of a wrapper after a step: `("map", ".values")` leaves a call that gives a list.
Containers = Mapping[tuple[str, str], tuple[str, ...]]

NOTHING: Value = ()  # has no member that the project defines, like a number
UNKNOWN: Value = ("?",)

CALL, INDEX, LOOP, ENTER, SUPER, INSTANCE = "()", "[]", "<for>", "<with>", "<super>", "!"
LIST, MAP, KEY = "list", "map", "key"  # wrappers: a mapping is its values and its keys
PARAMETERS = "<parameters>"  # of a function: a namespace whose members `0`, `1` and so on are their types
METHODS = "<methods>"  # the member of a type that lists its methods, where interfaces are implicit

MOST_ALTERNATIVES = 8
_MOST_CHARACTERS = 400


def then(value: Value, step: str) -> Value:
    """The value after a step, or several."""
    if len(value) == 1 and len(value[0]) < _MOST_CHARACTERS:
        return (f"{value[0]} {step}",)
    return tuple([f"{each} {step}" if len(each) < _MOST_CHARACTERS else "?" for each in value])


def wrapped(value: Value, wrapper: str) -> Value:
    return then(value, f"^{wrapper}")


def position(index: int) -> str:
    """The step that takes an item out of a tuple, which is also the wrapper that puts it in."""
    return f"<{index}>"


def tuple_of(items: Iterable[Value]) -> Value:
    return either(wrapped(item, position(at)) for at, item in enumerate(items))


def mapping_of(keys: Value, values: Value) -> Value:
    return either([wrapped(values, MAP), wrapped(keys, KEY)])


def either(values: Iterable[Value]) -> Value:
    """Any of these. What is known of one outweighs that another is unknown."""
    every = dict.fromkeys([each for value in values for each in value])
    if len(every) > 1:
        every.pop("?", None)
    return tuple(every)[:MOST_ALTERNATIVES]


def module_head(name: str) -> str:
    return "@" + name.replace(" ", "%20")


def nearest(name: str) -> str:
    return "~" + "".join(name.split())


def member_key(owner: str, name: str) -> str:
    """What a member is declared under. The owner of a file's top level is blank."""
    return f"{owner}.{name}" if owner else name


def methods(wrapper: str, names: str, *leaving: str) -> Containers:
    """Built-in methods of a container whose results hold its contents, in the wrappers that they leave."""
    return {(wrapper, f".{name}"): (CALL, *leaving) for name in names.split()}


def class_of(value: Value) -> str | None:
    """The key of the class in this file that a value is, or is an instance of, as `self` is."""
    if len(value) == 1 and value[0].startswith("#") and " " not in (key := value[0].removesuffix(" !")):
        return key[1:]
    return None
