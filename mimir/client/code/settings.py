"""The settings of a scan."""

from pydantic import Field

from mimir.core.base import limits
from mimir.core.base.settings import Section


class IndexSettings(Section):
    table = "index"

    max_file_bytes: int = Field(
        limits.MB, ge=1, le=limits.INDEXED_FILE_BYTES, description="A larger file is skipped."
    )
    history_depth: int = Field(
        1_000, ge=0, le=limits.HISTORY_COMMITS, description="How many of the latest commits are read."
    )
    parse_seconds: float = Field(20, gt=0, description="A file that takes longer is indexed as plain text.")
