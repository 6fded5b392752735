"""Follows expressions through the project's declarations, to the definitions that they name."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple, TypeVar

from mimir.core.code.outline import TYPES
from mimir.core.code.resolution import guesses
from mimir.core.code.resolution.expressions import (
    CALL,
    INDEX,
    INSTANCE,
    KEY,
    LIST,
    LOOP,
    MAP,
    MOST_ALTERNATIVES,
    PARAMETERS,
    SUPER,
    member_key,
)
from mimir.core.code.resolution.project import Found, Inquiry, SourceFile

Key = TypeVar("Key")
Item = TypeVar("Item")

_DEEPEST = 50  # declarations that are defined by one another
_MOST_WRAPPERS = 6
_MOST_ANCESTORS = 100
_POSITION = "<n>"
_UNWRAPPING = {
    *((wrapper, step) for wrapper in (LIST, MAP) for step in (INDEX, _POSITION)),
    *((wrapper, LOOP) for wrapper in (LIST, KEY, _POSITION)),
    (_POSITION, INDEX),
}


class Thing(NamedTuple):
    """A class, module or object of the project, by its unit and key. Others have no unit."""

    unit: str
    key: str
    instance: bool = False
    wrappers: tuple[str, ...] = ()  # outermost first


UNKNOWN = Thing("", "?")  # may be the project's
FOREIGN = Thing("", "Foreign")  # a class from outside the project, or an instance of one
FOREIGN_FUNCTION = Thing("", "foreign")  # whose result is unknown

Things = tuple[Thing, ...]


class Result(NamedTuple):
    """Where a step leads, and the declarations that it names on the way."""

    things: Things = ()
    named: tuple[Found, ...] = ()
    certain: bool = True


_NOTHING, _UNKNOWN = Result(), Result((UNKNOWN,))
_FOREIGN, _FOREIGN_FUNCTION = Result((FOREIGN,)), Result((FOREIGN_FUNCTION,))


class Evaluator:
    """Serves one file. It shares no results with another, so the order of files cannot change any link."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        semantics = inquiry.file.language.semantics
        self._containers = semantics.containers if semantics else {}
        self._constructor = semantics.constructor if semantics else ""
        self._depth = 0
        self._heads: dict[tuple[SourceFile, str], Result] = {}
        self._steps: dict[tuple[Things, str], Result] = {}
        self._reached: dict[Found, Result] = {}
        self._lineages: dict[Thing, Things] = {}

    def trace(self, file: SourceFile, expression: str) -> list[Result]:
        """The result of an expression's head, and of each of its steps."""
        head, *steps = expression.split(" ")
        if (result := self._heads.get((file, head))) is None:
            result = self._heads[file, head] = self._head(file, head)
        results = [result]
        for step in steps:
            things = result.things
            if (result := self._steps.get((things, step))) is None:
                result = self._steps[things, step] = self._step(things, step)
            results.append(result)
        return results

    def declarations(self, thing: Thing) -> list[Found]:
        return self._inquiry.find(thing.unit, thing.key) if thing.unit and thing.key else []

    def parents(self, thing: Thing, *, interfaces: bool = False) -> Things:
        """The bases of a class, or the interfaces that it names."""
        found = [
            Thing(base.unit, base.key)
            for each in self.declarations(thing)
            for expression in (each.declaration.interfaces if interfaces else each.declaration.bases)
            for base in self.trace(each.file, expression)[-1].things
            if not base.wrappers
        ]
        return tuple(dict.fromkeys(base for base in found if base[:2] != thing[:2]))

    def lineage(self, thing: Thing) -> Things:
        """A class and its ancestors, in the order in which a member is looked for."""
        return self._once(self._lineages, Thing(thing.unit, thing.key), self._linearize, ())

    def member(self, thing: Thing, name: str) -> list[Found]:
        """The declarations of a member, in the nearest class that has it."""
        if found := self._inquiry.find(thing.unit, member_key(thing.key, name)):
            return found
        for ancestor in self.lineage(thing)[1:]:
            if ancestor.unit and (found := self._inquiry.find(ancestor.unit, member_key(ancestor.key, name))):
                return found
        return []

    def _head(self, file: SourceFile, head: str) -> Result:
        match head[:1]:
            case "?":
                return _UNKNOWN
            case "#":
                return Result((Thing(file.unit, head[1:]),))
            case "~":
                return self._by_nearness(file, guesses.nearest(self._inquiry, file, head[1:]))
        if not head.startswith("@") and (found := self._inquiry.find(file.unit, head)):
            # Files that are built for different systems may each define the name.
            return self._reach([each for each in found if each.file is file] or found)
        if modules := self._inquiry.project.modules(file).get(head):
            return Result(tuple(Thing(each.unit, each.exports) for each in modules))
        return _foreign(head)

    def _step(self, things: Things, step: str) -> Result:
        if len(things) == 1:
            return self._step_from(things[0], step)
        results = [self._step_from(thing, step) for thing in things]
        sure = [found for result in results if result.certain for found in result.named]
        named = sure or [found for result in results for found in result.named]
        return Result(_either([result.things for result in results]), tuple(named), bool(sure))

    def _step_from(self, thing: Thing, step: str) -> Result:
        unit, key, instance, wrappers = thing
        if step.startswith("^"):
            return Result((Thing(unit, key, instance, (step[1:], *wrappers)[:_MOST_WRAPPERS]),))
        if step == INSTANCE:
            made = Thing(unit, key, instance=True) if unit else UNKNOWN if thing == UNKNOWN else FOREIGN
            return Result((thing if wrappers else made,))
        if wrappers:
            return self._unwrap(thing, step)
        if step.startswith("~"):
            found = self.member(thing, step[1:]) if unit else []
            file = self._inquiry.file
            return self._by_nearness(file, found or guesses.nearest(self._inquiry, file, step[1:]))
        if step.startswith("."):
            return self._attribute(thing, step[1:])
        if step.startswith(":"):
            return Result(self._attribute(thing, step[1:]).things)
        if not unit:
            return _FOREIGN if thing == FOREIGN and step == CALL else _UNKNOWN
        return self._operate(thing, step)

    def _unwrap(self, thing: Thing, step: str) -> Result:
        outermost, inner = thing.wrappers[0], thing.wrappers[1:]
        left = self._containers.get((outermost, step))
        if left is None and (outermost == step or (_general(outermost), _general(step)) in _UNWRAPPING):
            left = ()
        if left is None:
            return _UNKNOWN if step == PARAMETERS else _NOTHING
        return Result((Thing(*thing[:3], (*left, *inner)),))

    def _attribute(self, thing: Thing, name: str) -> Result:
        if thing.unit and (found := self.member(thing, name)):
            is_field = thing.instance and not (found[0].declaration.symbols or found[0].file.package)
            return self._reach([*found, *self._hidden(thing, name)] if is_field else found)
        if thing != UNKNOWN and (not thing.unit or FOREIGN in self.lineage(thing)):
            return _foreign(name)
        if thing.unit and not thing.instance:
            return _UNKNOWN
        return Result((UNKNOWN,), tuple(guesses.guess_member(self._inquiry, name)), certain=False)

    def _hidden(self, thing: Thing, name: str) -> list[Found]:
        """The inherited symbol behind a field: `self.size = 1` may set a base's property."""
        keys = ((each.unit, member_key(each.key, name)) for each in self.lineage(thing)[1:] if each.unit)
        return list(
            islice((found for key in keys for found in self._inquiry.find(*key) if found.symbol_ids), 1)
        )

    def _operate(self, thing: Thing, step: str) -> Result:
        """A call, an index, a loop or the like. A class declares what these give as members of those names."""
        if step == SUPER:
            return Result((Thing(thing.unit, thing.key + SUPER, instance=True),))
        if (
            found := self.member(thing, INDEX if _general(step) == _POSITION else step)
            if thing.instance
            else []
        ):
            return Result(self._reach(found).things)
        if step == CALL and not thing.instance:
            constructors = self.member(thing, self._constructor) if self._constructor else []
            return Result((Thing(thing.unit, thing.key, instance=True),), tuple(constructors))
        # `Box[int]` is a `Box`, and an instance that cannot be called must have stood for its class.
        is_same = step == CALL and FOREIGN not in self.lineage(thing) if thing.instance else step == INDEX
        return Result((thing,)) if is_same else _UNKNOWN

    def _by_nearness(self, file: SourceFile, found: list[Found]) -> Result:
        declared = (it for each in found for it in self._inquiry.find(each.file.unit, each.key))
        types = tuple(Thing(each.file.unit, each.key) for each in declared if each.declaration.kind in TYPES)
        return Result(types if len(types) == 1 else (), tuple(found), guesses.is_certain(file, found))

    def _reach(self, found: list[Found]) -> Result:
        if len(found) == 1:
            return self._once(self._reached, found[0], self._follow, _NOTHING)
        results = [self._once(self._reached, each, self._follow, _NOTHING) for each in found]
        return Result(
            _either([it.things for it in results]), tuple(each for it in results for each in it.named)
        )

    def _follow(self, found: Found) -> Result:
        """What a declaration holds. It names itself, and whatever it is an import or an export of."""
        declared = found.declaration
        things = [self.trace(found.file, each)[-1].things for each in declared.values]
        named = [found] if declared.symbols else []
        for expression in declared.aliases:
            result = self.trace(found.file, expression)[-1]
            things.append(result.things)
            named += [each for each in result.named if result.certain and each not in named]
        return Result(_either(things), tuple(named))

    def _linearize(self, thing: Thing) -> Things:
        """A base that two others share comes after both."""
        parents = self.parents(Thing(thing.unit, thing.key.removesuffix(SUPER)))
        ancestors = [each for parent in parents for each in self.lineage(parent) if each != thing]
        return (thing, *reversed(dict.fromkeys(reversed(ancestors))))[:_MOST_ANCESTORS]

    def _once(self, results: dict[Key, Item], key: Key, compute: Callable[[Key], Item], empty: Item) -> Item:
        """A remembered result. One that depends on itself, or lies too deep, is `empty` there."""
        if (result := results.get(key)) is None:
            if self._depth >= _DEEPEST:
                return empty
            results[key] = empty
            self._depth += 1
            result = results[key] = compute(key)
            self._depth -= 1
        return result


def _general(step: str) -> str:
    return _POSITION if step[1:-1].isdigit() else step


def _foreign(name: str) -> Result:
    return _FOREIGN if name[:1].isupper() else _FOREIGN_FUNCTION


def _either(alternatives: list[Things]) -> Things:
    """Any of these. What is known of the project's outweighs what is unknown."""
    if len(alternatives) == 1:
        return alternatives[0]
    things = dict.fromkeys([thing for each in alternatives for thing in each])
    if len(things) > 1 and any(thing.unit for thing in things):
        return tuple(thing for thing in things if thing.unit)[:MOST_ALTERNATIVES]
    return tuple(things)[:MOST_ALTERNATIVES]
