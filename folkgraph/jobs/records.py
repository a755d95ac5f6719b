"""Jobs as the ledger holds them."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace

State = Literal["queued", "running", "cancelling", "cancelled", "failed", "done"]
QueueName = Literal["ingest", "training"]

QUEUES: tuple[QueueName, ...] = ("ingest", "training")
ACTIVE: tuple[State, ...] = ("running", "cancelling")
ENDED: tuple[State, ...] = ("cancelled", "failed", "done")


class UnknownJobError(FolkgraphError):
    pass


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    arguments: dict[str, Any]
    state: State
    attempts: int
    stage: str | None
    done: int | None  # units of the stage
    total: int | None
    result: dict[str, Any] | None  # of an ingest, its funnel
    error: str | None
    created: datetime
    finished: datetime | None
    retryable: bool  # it failed, and is no upload that could not be read

    @property
    def queue(self) -> QueueName:
        """Training has a queue of its own, so that it never holds up an ingest."""
        return "ingest" if self.kind in ("ingest", "build") else "training"


def add_job(ws: Workspace, id: str, kind: str, arguments: dict[str, Any]) -> Job:
    with ws.ledger.write() as ledger:
        ledger.execute(
            "INSERT INTO jobs (id, kind, arguments, state, created) VALUES (?, ?, ?, 'queued', ?)",
            [id, kind, json.dumps(arguments), _now()],
        )
    return get_job(ws, id)


def get_job(ws: Workspace, id: str) -> Job:
    with ws.ledger.read() as ledger:
        row = ledger.execute("SELECT * FROM jobs WHERE id = ?", [id]).fetchone()
    if row is None:
        raise UnknownJobError(f"there is no job {id!r}")
    return _job(row)


def list_jobs(ws: Workspace, states: Collection[State] = (), limit: int = -1) -> list[Job]:
    """The newest first; with no `states`, in every state."""
    where = f"WHERE state IN ({', '.join('?' * len(states))})" if states else ""
    with ws.ledger.read() as ledger:
        rows = ledger.execute(f"SELECT * FROM jobs {where} ORDER BY rowid DESC LIMIT ?", [*states, limit])
        return [_job(row) for row in rows]


def change_job(ws: Workspace, id: str, only_if: Collection[State], **changes: object) -> bool:
    """Change a job that is in one of some states, and say whether it was."""
    if "state" in changes:
        changes["finished"] = _now() if changes["state"] in ENDED else None
    if "result" in changes:
        changes["result"] = json.dumps(changes["result"], default=str)
    columns, states = ", ".join(f"{name} = ?" for name in changes), ", ".join("?" * len(only_if))
    with ws.ledger.write() as ledger:
        update = f"UPDATE jobs SET {columns} WHERE id = ? AND state IN ({states})"
        return ledger.execute(update, [*changes.values(), id, *only_if]).rowcount == 1


def _job(row: sqlite3.Row) -> Job:
    fields = dict(row)
    was_read = fields.pop("sources") is not None
    fields["retryable"] = row["state"] == "failed" and (row["kind"] != "ingest" or was_read)
    for names, parse in (
        (("arguments", "result"), json.loads),
        (("created", "finished"), datetime.fromisoformat),
    ):
        fields |= {name: row[name] and parse(row[name]) for name in names}
    return Job(**fields)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
