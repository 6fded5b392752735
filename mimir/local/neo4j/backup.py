"""Backups of the local Neo4j: ordinary dumps, which `neo4j-admin database load` also reads."""

import logging
import shutil
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from mimir.core.base import resources
from mimir.core.base.errors import MimirError, Refused
from mimir.local.files import replacing, write_private
from mimir.local.neo4j.database import AdminFailed, LocalDatabase

log = logging.getLogger(__name__)


def dump(database: LocalDatabase, target: Path) -> None:
    """Write the whole database to `target`, and leave Neo4j stopped."""
    if not database.exists:
        raise Refused(f"There is no database in {database.home} to back up.")

    def write() -> None:
        database.stop()
        with replacing(target) as file:
            database.admin("database", "dump", "neo4j", "--to-stdout", output=file)

    try:
        write()
    except AdminFailed:  # after a crash, only a start can make the store whole
        database.start()
        write()


def unpack(database: LocalDatabase, source: Path) -> None:
    """Load a dump into a folder beside the database, so that a damaged dump leaves the database as it was."""
    with tempfile.TemporaryDirectory(dir=database.home) as scratch:
        shutil.copyfile(source, Path(scratch, "restored.dump"))
        try:
            database.admin(
                "database", "load", "restored", f"--from-path={scratch}", "--overwrite-destination"
            )
        except MimirError as error:
            for store in _stores(database):
                shutil.rmtree(store / "restored", ignore_errors=True)
            raise Refused(f"Nothing was restored from {source}, since {error}") from None


def swap_in(database: LocalDatabase) -> Path | None:
    """Put what was unpacked in the database's place, and return where the replaced one is kept."""
    kept = _keep(database) if database.exists else None
    for store in _stores(database):
        shutil.rmtree(store / "neo4j", ignore_errors=True)
        (store / "restored").rename(store / "neo4j")
    _schema_mark(database).unlink(missing_ok=True)  # the dump is its own backup, should it need migrating
    return kept


def before_migrating(database: LocalDatabase) -> None:
    """Back up the database if it was last used by an earlier Mimir, which had fewer migrations."""
    mark, known = _schema_mark(database), len(list(resources.folder("schema").glob("[0-9]*.*")))
    served = 0
    with suppress(OSError, ValueError):
        served = int(mark.read_text())
    if served >= known:
        return
    if served and database.exists:
        target = _backup_path(database, "before-migration")
        log.warning("Backing up to %s before migrating.", target)
        dump(database, target)
    write_private(mark, f"{known}\n")


def _stores(database: LocalDatabase) -> list[Path]:
    return [database.folder / "data" / part for part in ("databases", "transactions")]


def _keep(database: LocalDatabase) -> Path:
    """A dump of the database, or a copy of its files if it is too damaged for one."""
    target = _backup_path(database, "before-restore")
    try:
        dump(database, target)
    except MimirError:
        database.stop()
        return shutil.copytree(database.folder / "data", target.with_suffix(""))
    return target


def _backup_path(database: LocalDatabase, occasion: str) -> Path:
    folder = database.home / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now():%Y%m%d-%H%M%S}-{occasion}.dump"


def _schema_mark(database: LocalDatabase) -> Path:
    return database.home / "migrations"
