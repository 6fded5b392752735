"""The terms by which a memory is found."""

from mimir.core.briefings.ranking import terms as of_code
from mimir.core.text.words import words


def terms(text: str) -> list[str]:
    """The search terms that code would give, plus numbers, since people look up a port or an HTTP status."""
    return of_code.terms(text) + [word for word in words(text) if word.isdigit()]
