"""Turns a document into Markdown. Libraries do the work; those for PDF and Word are in the extra `documents`."""

import io
import logging
import re

from mimir.core.base.errors import Refused
from mimir.core.text.decoding import decode, repair_surrogates

_NOT_CONTENT = ["script", "style", "noscript", "template", "svg", "head"]


def to_markdown(data: bytes, suffix: str) -> str:
    """Any other file is taken for text."""
    convert = {".html": _html, ".htm": _html, ".xhtml": _html, ".pdf": _pdf, ".docx": _word}.get(
        suffix.lower()
    )
    if convert is None:
        return decode(data)
    try:
        return repair_surrogates(convert(data))
    except ModuleNotFoundError:
        raise Refused(f"Reading {suffix} files needs `pip install 'mimir-graph[documents]'`.") from None
    except Refused:
        raise
    except Exception as error:  # a damaged file can raise anything in a parser
        raise Refused(f"It is damaged, locked or not a {suffix} file ({type(error).__name__}).") from None


def _html(data: bytes) -> str:
    return _markdown(decode(data))


def _pdf(data: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    return "\n\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)


def _word(data: bytes) -> str:
    import mammoth

    return _markdown(mammoth.convert_to_html(io.BytesIO(data)).value)


def _markdown(html: str) -> str:
    """A picture leaves only its description. A page with no top heading gets its title as one."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    title = page.head.title.get_text(" ", strip=True) if page.head and page.head.title and not page.h1 else ""
    for element in page(_NOT_CONTENT):
        element.extract()
    for picture in page("img"):
        picture.replace_with(str(picture.get("alt", "")))
    converter = MarkdownConverter(heading_style="atx", escape_underscores=False, escape_asterisks=False)
    text = re.sub(r"\n{3,}", "\n\n", converter.convert_soup(page)).strip()
    return f"# {title}\n\n{text}\n" if title and text else f"{text}\n"
