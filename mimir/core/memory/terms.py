"""The terms by which a memory is found."""

from mimir.core.briefings.ranking import terms as of_code
from mimir.core.text.words import words


def terms(text: str) -> list[str]:
    """Those of code, and the numbers: in a memory a port or a status is what gets asked for."""
    return of_code.terms(text) + [word for word in words(text) if word.isdigit()]
