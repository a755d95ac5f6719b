"""The link that signs a browser in.

What `serve` prints often ends up in a log, so the link holds not the token but a code that can be exchanged
for it once, within an hour. The code is in the link's fragment, which browsers send to no server.
"""

import hashlib
import secrets
import time

from folkgraph.workspace.ledger.database import get_value, set_value
from folkgraph.workspace.workspace import Workspace

_SECONDS = 3600


def issue_code(ws: Workspace) -> str:
    """A new code, which ends any earlier one."""
    code = secrets.token_urlsafe(18)
    with ws.ledger.write() as db:
        set_value(db, "sign_in", f"{_hash(code)} {time.time() + _SECONDS}")
    return code


def redeem_code(ws: Workspace, code: str) -> bool:
    if not _matches(ws.ledger.value("sign_in"), code):  # a wrong guess takes no write lock
        return False
    with ws.ledger.write() as db:
        unused = _matches(get_value(db, "sign_in"), code)
        if unused:
            set_value(db, "sign_in", "")
    return unused


def _matches(issued: str | None, code: str) -> bool:
    hashed, _, expiry = (issued or "").partition(" ")
    return hashed == _hash(code) and time.time() < float(expiry)


def _hash(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()
