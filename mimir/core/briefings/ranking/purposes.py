"""What a file is for, from its path, and how much that counts for a task."""

import re

from mimir.core.base.record import Choice


class Purpose(Choice):
    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    DATA = "data"
    GENERATED = "generated"


_PATHS = {
    Purpose.GENERATED: r"""(^|/)(_?vendor|third_party|node_modules|dist|[^/]*\.egg-info)/
        | (\.min\.\w+|\.map|\.lock|-lock\.\w+|\.sum|\.pot?|\.svg|\.snap|_pb2\.py|\.pb\.\w+)$""",
    # Inside a Python package, test/ and testing/ are what it offers to other people's tests.
    Purpose.TEST: r"""(^|/)(\w*_)?(tests|__tests__|testdata)/ | ^(test|testing|spec|e2e)/ | /test/(?!.*\.py$)
        | \.Tests?/ | (^|/)(test_[^/]*|tests\.py|conftest\.py)$ | ([._](test|spec)|[a-z]Tests?)\.\w+$""",
    Purpose.DOCS: r"""(^|/)(docs?|examples|tutorials|\w*benchmarks)/ | \.(md|mdx|markdown|rst|txt|adoc)$
        | (^|/)[A-Z][A-Z_-]+$""",
    Purpose.DATA: r"\.(json|jsonl|ya?ml|toml|ini|cfg|xml|csv|tsv|dat|log|html?|css|ipynb|tex)$",
}
_CHANGE = r"^\W*(add|write|create|update|improve|fix|rewrite|extend|port|remove)\b(\W+\w+){0,3}?\W+"
_TITLES = {
    Purpose.TEST: rf"{_CHANGE}(tests|specs|test\ (for|case|suite)|coverage)\b | ^\W*tests?\b | \btest_\w"
    r"| \b(flaky|failing|unit|integration|regression|e2e)\ tests?\b",
    Purpose.DOCS: rf"{_CHANGE}(docs|documentation|guide|tutorial|manual)\b | ^\W*(document|docs?)\b"
    r"| \b(readme|changelog|release\ notes)\b",
}
_USUAL = {Purpose.SOURCE: 1, Purpose.DATA: 0.6, Purpose.TEST: 0.4, Purpose.DOCS: 0.4, Purpose.GENERATED: 0.2}


def purpose_of(path: str) -> Purpose:
    return next((p for p, pattern in _PATHS.items() if re.search(pattern, path, re.VERBOSE)), Purpose.SOURCE)


def standings(title: str) -> dict[Purpose, float]:
    """What a match is worth in each kind of file. Tests and docs count in full if the title asks for them."""
    asked = (p for p, pattern in _TITLES.items() if re.search(pattern, title, re.VERBOSE | re.IGNORECASE))
    return _USUAL | dict.fromkeys(asked, 1)
