"""Opening the store, and bringing its schema up to date."""

import os

# The `sqlite3` package adds only date adapters to this, and a tenth to the gate's running time.
from _sqlite3 import Connection, Error, connect

from credence.errors import CredenceError
from credence.store.location import FILE, FOLDER

__all__ = ["Connection", "DamagedStoreError", "Error", "StoreError", "explained", "open_store", "transaction"]

_APPLICATION_ID = 0x43524544
_WAIT_SECONDS = 20
# Each entry takes a store from one version to the next. Add to the end; never edit one that has shipped.
_MIGRATIONS = (
    """CREATE TABLE events (
        seq INTEGER PRIMARY KEY, time REAL NOT NULL, actor TEXT NOT NULL, kind TEXT NOT NULL, claim INTEGER,
        data TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE INDEX events_by_claim ON events (claim);
    CREATE INDEX events_by_kind ON events (kind);
    CREATE TABLE claims (
        number INTEGER PRIMARY KEY, scope TEXT NOT NULL, status TEXT NOT NULL, created REAL NOT NULL,
        changed REAL NOT NULL, turn INTEGER NOT NULL, replaced_by INTEGER, statement TEXT NOT NULL);
    CREATE INDEX claims_by_turn ON claims (turn);
    CREATE INDEX claims_by_status ON claims (status, scope);
    CREATE TABLE claim_keys (key TEXT, claim INTEGER, PRIMARY KEY (key, claim)) WITHOUT ROWID;
    CREATE TABLE shared (scope TEXT, claim INTEGER, PRIMARY KEY (scope, claim)) WITHOUT ROWID;
    CREATE TABLE recent (scope TEXT PRIMARY KEY, memory TEXT NOT NULL) WITHOUT ROWID""",
    # The case ledger. The guard's indexes cover only the default case, so that other cases cost it nothing.
    """ALTER TABLE claims ADD case_id TEXT NOT NULL DEFAULT 'default';
    ALTER TABLE claims ADD entity TEXT NOT NULL DEFAULT '';
    ALTER TABLE claims ADD key TEXT NOT NULL DEFAULT '';
    ALTER TABLE claims ADD value TEXT;
    ALTER TABLE claims ADD level TEXT;
    DROP INDEX claims_by_turn;
    DROP INDEX claims_by_status;
    CREATE INDEX claims_by_turn ON claims (turn) WHERE case_id = 'default';
    CREATE INDEX claims_by_status ON claims (status, scope, key) WHERE case_id = 'default';
    CREATE INDEX claims_by_place ON claims (case_id, entity, key);
    CREATE TABLE records (
        number INTEGER PRIMARY KEY, case_id TEXT NOT NULL, kind TEXT NOT NULL, name TEXT, about TEXT,
        status TEXT NOT NULL, phase TEXT NOT NULL, rank INTEGER NOT NULL, actor TEXT NOT NULL, created REAL NOT NULL,
        data TEXT NOT NULL, seq INTEGER NOT NULL);
    CREATE INDEX records_by_name ON records (case_id, kind, name);
    CREATE INDEX records_by_about ON records (case_id, kind, about, status);
    CREATE INDEX records_by_status ON records (case_id, kind, status, phase, rank)""",
)


class StoreError(CredenceError):
    """The store cannot be used."""


class DamagedStoreError(StoreError):
    def __init__(self, path: str, cause: object) -> None:
        super().__init__(f"{path} is damaged ({cause}). To mend it, run: credence doctor --repair")


def explained(error: Exception, path: str) -> StoreError:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, OSError) or name.startswith(
        ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
    ):
        advice = "Check free space, permissions and other programs that hold it, then run: credence doctor"
        return StoreError(f"{path} cannot be used ({error}). {advice}")
    return DamagedStoreError(path, error)


def transaction(connection: Connection) -> Connection:
    """For a `with` block. It takes the write lock at once, so that writers queue and none has to give up."""
    connection.execute("BEGIN IMMEDIATE")
    return connection


def _version(connection: Connection, path: str) -> int:
    version, application, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise StoreError(f"{path} is another program's database. Point CREDENCE_DB at a new file, or unset it")
    if version > len(_MIGRATIONS):
        raise StoreError(f"{path} was written by a newer Credence (format {version}). Upgrade Credence")
    return int(version)


def _migrate(connection: Connection, path: str) -> None:
    with transaction(connection):
        # Another process may have done it while this one waited.
        for migration in _MIGRATIONS[_version(connection, path) :]:
            for statement in migration.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")


def _create(path: str) -> None:
    """It is built aside and linked into place, so that nobody meets it half made."""
    folder, aside = os.path.dirname(path), f"{path}.{os.urandom(6).hex()}"
    os.makedirs(folder, 0o700, exist_ok=True)
    if os.path.basename(folder) == FOLDER:
        with open(os.path.join(folder, ".gitignore"), "w", encoding="utf-8") as ignore:
            ignore.write("*\n")
    os.close(os.open(aside, os.O_CREAT | os.O_WRONLY, 0o600))
    try:
        _connected(aside).close()
        os.link(aside, path)
    except FileExistsError:
        pass  # Another process was first.
    finally:
        os.remove(aside)


def _connected(path: str) -> Connection:
    connection = connect(path, _WAIT_SECONDS, isolation_level=None)
    if _version(connection, path) < len(_MIGRATIONS):
        _migrate(connection, path)
    return connection


def open_store(path: str, *, create: bool) -> Connection:
    """Without `create`, a store that is not there reads as empty, and nothing is left on disk."""
    if not os.path.exists(path):
        if not create:
            return _connected(":memory:")
        _create(path)
    elif path.endswith(os.path.join(FOLDER, FILE)) and not os.path.getsize(path):
        raise DamagedStoreError(path, "it is empty")
    return _connected(path)
