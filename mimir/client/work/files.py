"""The project's paths."""

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.work.files import File


class FileOperations:
    @operation
    def file(self, path: str) -> Call[File]:
        return Call("file", File, path=path)

    @operation
    def files(
        self, *, contains: str = "", first: int | None = None, after: str | None = None
    ) -> Call[Page[File]]:
        return Call("files", Page[File], contains=contains, first=first, after=after)

    @operation
    def file_create(self, path: str) -> Call[File]:
        return Call("fileCreate", File, path=path)

    @operation
    def file_move(self, path: str, new_path: str) -> Call[File]:
        return Call("fileMove", File, path=path, new_path=new_path)

    @operation
    def file_delete(self, path: str) -> Call[str]:
        return Call("fileDelete", str, path=path)
