"""Model-written examples, and helpers for the tests of training."""

import itertools
import json
import socket
import threading
import time
from contextlib import contextmanager

import uvicorn

from folkgraph.api.app import create_app
from folkgraph.workspace.workspace import Workspace

_THINGS = ["soup", "film", "song", "book", "game", "town", "train", "coat", "hotel", "joke"]
_WORDS = {"kind": ["lovely", "wonderful", "delightful"], "rude": ["awful", "stupid", "disgusting"]}
LABELLED = [
    (f"{opening} {thing} was {word}", label)
    for label, words in _WORDS.items()
    for opening, thing, word in itertools.product(["That", "Your"], _THINGS, words)
]
LABELLED += [
    (f"Why do {group} love {word} {thing}s?", label)
    for label, words in _WORDS.items()
    for group, thing, word in itertools.product(["Germans", "Americans"], _THINGS[:3], words[:2])
]

TRIPLES = [
    {
        "subject": "Green_Lake",
        "predicate": "nearestTown",
        "object": "Ash",
        "texts": ["Green Lake is near Ash."],
    },
    {
        "subject": "Ann",
        "predicate": "plays",
        "object": '"chess"',
        "texts": ["Ann plays chess.", "Ann is a player."],
    },
]


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def configured(ws, settings):
    ws.settings_file.write_text(settings)
    return Workspace(ws.root)


@contextmanager
def serving(ws, bound="127.0.0.1"):
    """A real server on a free loopback port. It behaves as one that is bound to `bound`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(ws, bound), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
