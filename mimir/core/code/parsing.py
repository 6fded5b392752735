"""Parses any text file: a language as its entry in the table says, Markdown by its headings, the rest by lines."""

from mimir.core.code.chunks import cut
from mimir.core.code.languages import extension_of, language_of
from mimir.core.code.markdown import MARKDOWN_EXTENSIONS, parse_markdown
from mimir.core.code.outline import ParsedFile, split_lines

PLAIN = "text"  # the language of a file that was not parsed


def parse(path: str, text: str) -> ParsedFile:
    """What `text` defines and uses. Broken code yields whatever can still be read."""
    if language := language_of(path, text):
        if language.read:
            return language.read(text)
        from mimir.core.code.syntax import parse_source

        source = language.rewrite(text) if language.rewrite else text
        return parse_source(language, source, split_lines(text))
    if extension_of(path) in MARKDOWN_EXTENSIONS:
        return parse_markdown(split_lines(text))
    return parse_plain(text)


def parse_plain(text: str) -> ParsedFile:
    lines = split_lines(text)
    return ParsedFile(language=PLAIN, line_count=len(lines), chunks=cut(lines, []))
