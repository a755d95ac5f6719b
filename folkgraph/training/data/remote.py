"""Taking a corpus from another folkgraph server."""

import json
import os
from collections.abc import Sequence
from typing import Any

import httpx2

from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.data.corpus_file import Corpus, checked_rows, json_lines, origin

#: Not FOLKGRAPH_TOKEN, which is the secret of the workspace here and must not be sent to another machine.
TOKEN_VARIABLE = "FOLKGRAPH_SERVER_TOKEN"


def remote_corpus(
    server: str, kind: str, where: dict[str, Any] | None, seed: int, stances: Sequence[str] = ()
) -> Corpus:
    """Every split of the corpus that a server has for these choices."""
    parameters = {"kind": kind, "seed": str(seed), "stance": list(stances)} | (
        {"where": json.dumps(where, default=str)} if where else {}
    )
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    rows = _download(f"{server.rstrip('/')}/corpus", params=parameters, headers=headers)
    return Corpus(rows, origin(kind, where, seed, stances))


def linked_corpus(link: str) -> Corpus:
    """The JSON lines behind a signed link."""
    rows, asked = _download(link), httpx2.URL(link).params
    seed = asked.get("seed", "")
    split_seed = int(seed) if seed.isdecimal() else None
    return Corpus(rows, {"kind": asked.get("kind"), "filters": asked.get("where"), "split_seed": split_seed})


def _download(address: str, **request: Any) -> list[dict[str, Any]]:
    # No error repeats the address or the request: either may hold a secret.
    try:
        response = httpx2.get(address, timeout=httpx2.Timeout(600, connect=15), **request)
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol):
        raise FolkgraphError("a server's address must look like https://host:8000") from None
    except (httpx2.HTTPError, UnicodeError) as error:
        raise FolkgraphError(f"cannot get the corpus from the server ({type(error).__name__})") from None
    host = response.url.host
    if response.status_code == 401:
        raise FolkgraphError(f"{host} needs its token: set {TOKEN_VARIABLE}")
    if not response.is_success:
        told = response.text[:300] if response.status_code in (400, 403) else response.reason_phrase
        raise FolkgraphError(f"{host} answered {response.status_code} for the corpus: {told}")
    return checked_rows(json_lines(response.text.split("\n"), host), host)
