"""Svelte components, by their script blocks."""

from collections.abc import Iterator
from dataclasses import replace

from mimir.core.code.imports import Modules
from mimir.core.code.languages.typescript import TYPESCRIPT
from mimir.core.code.languages.vue import scripts_only


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """`$lib` is SvelteKit's name for `src/lib`."""
    if name.partition("/")[0] == "$lib":
        name = name.replace("$lib", "~/src/lib", 1)
    return TYPESCRIPT.locate(modules, importer, name)


SVELTE = replace(TYPESCRIPT, name="svelte", extensions="svelte", locate=locate, rewrite=scripts_only)
