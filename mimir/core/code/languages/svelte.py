"""Svelte components, by their script blocks."""

from dataclasses import replace

from mimir.core.code.languages.typescript import TYPESCRIPT
from mimir.core.code.languages.vue import scripts_only

SVELTE = replace(TYPESCRIPT, name="svelte", extensions="svelte", rewrite=scripts_only)
