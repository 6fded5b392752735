"""The GraphQL schema, with the limits on what a query may ask."""

import pkgutil
from importlib import import_module
from typing import Any

import strawberry
from strawberry.extensions import AddValidationRules, MaxAliasesLimiter, MaxTokensLimiter, QueryDepthLimiter
from strawberry.schema.config import StrawberryConfig
from strawberry.tools import create_type

from mimir.api import resolvers
from mimir.api.schema.document_cache import DocumentCache
from mimir.api.schema.fields import MUTATIONS, QUERIES
from mimir.core.base import limits
from mimir.core.base.record import Long

for _module in pkgutil.walk_packages(resolvers.__path__, f"{resolvers.__name__}."):
    import_module(_module.name)

# Built once, as making them takes longer than a small request.
_RULES = [
    *QueryDepthLimiter(limits.QUERY_DEPTH).validation_rules,
    *MaxAliasesLimiter(limits.QUERY_ALIASES).validation_rules,
]


class _Schema(strawberry.Schema):
    def process_errors(self, *_: Any, **__: Any) -> None:
        """Strawberry would log each error with the query's text. The endpoint logs faults without it."""


schema = _Schema(
    create_type("Query", QUERIES),
    create_type("Mutation", MUTATIONS),
    config=StrawberryConfig(
        scalar_map={Long: strawberry.scalar(name="Long", description="An integer that may pass 32 bits.")}
    ),
    extensions=[
        lambda: MaxTokensLimiter(limits.QUERY_TOKENS),
        lambda: AddValidationRules(_RULES),
        DocumentCache,
    ],
)
