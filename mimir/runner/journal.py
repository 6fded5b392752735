"""Records the leases that runners hold, so that the next run can release those of a runner that was killed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mimir.core.work.workflow import Lease
from mimir.local.files import private
from mimir.local.locks import try_lock


class Journal:
    """A file for each lease, which its runner keeps locked."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[None]:
        """After an exception the entry stays, since the lease may still be live.

        An entry only saves a later run from waiting for the lease to run out, so a full disk is no error here.
        """
        draft = self._folder / f"{lease.token}.part"
        with ExitStack() as held:
            held.callback(draft.unlink, missing_ok=True)
            with suppress(OSError):
                file = held.enter_context(open(draft, "wb", buffering=0, opener=private))
                try_lock(file)
                file.write(lease.model_dump_json().encode())
                draft.replace(draft.with_suffix(".json"))
            yield
            draft.with_suffix(".json").unlink(missing_ok=True)

    def orphans(self) -> Iterator[Lease]:
        """The leases that nobody holds. Each is deleted once the caller has handled it."""
        for entry in sorted(self._folder.glob("*.json")):
            with suppress(FileNotFoundError), entry.open("rb") as file:
                if try_lock(file):
                    with suppress(ValueError):  # a power cut can leave it empty
                        yield Lease.model_validate_json(file.read())
                    entry.unlink()
