"""Remembers the queries that parsed and were valid, within a fixed amount of memory."""

from collections.abc import Iterator

from cachetools import LRUCache
from graphql import DocumentNode
from strawberry.extensions import SchemaExtension

from mimir.core.base import limits

_BYTES_A_TOKEN = 1_000  # in a parsed document, with its nodes and their locations
_BYTES_A_CHARACTER = 8  # it is held in the text and in a token, at up to four bytes in each


def _size(document: DocumentNode) -> int:
    characters = len(document.loc.source.body) if document.loc else 0
    return document.token_count * _BYTES_A_TOKEN + characters * _BYTES_A_CHARACTER


documents: LRUCache[str, DocumentNode] = LRUCache(limits.QUERY_CACHE_BYTES, _size)


class DocumentCache(SchemaExtension):
    def on_parse(self) -> Iterator[None]:
        request = self.execution_context
        if known := documents.get(request.query or ""):
            request.graphql_document, request.pre_execution_errors = known, []  # so neither step is taken
        yield

    def on_validate(self) -> Iterator[None]:
        yield
        request = self.execution_context
        query, document = request.query or "", request.graphql_document
        is_new = not request.pre_execution_errors and query not in documents
        is_small = is_new and len(query.encode(errors="replace")) <= limits.CACHED_QUERY_BYTES
        if document and is_small and _size(document) <= documents.maxsize:
            documents[query] = document
