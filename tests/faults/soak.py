"""Many clients query a real server while builds publish and raters write.

The test suite runs it for a moment. For five minutes, on a copy of a workspace of your own:

    python -m tests.faults.soak WORKSPACE --seconds 300 --clients 32 [--neo4j]
"""

import random
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import chain, count, takewhile
from pathlib import Path
from statistics import mean

import httpx2
import numpy as np
import psutil
import typer

from folkgraph.graph.stores.neo4j import launch
from folkgraph.workspace.workspace import Workspace
from tests.faults.trials import rating
from tests.graphs import post, table, write_posts
from tests.processes import FOLKGRAPH, eventually, free_port, running

# The counts come from two tables, so an answer that mixed two versions of the graph would show.
QUERY = """query ($entity: String, $id: ID!) {
  entity(id: $id) { claimCount statementCount }
  statements(where: {entity: {eq: $entity}}) { totalCount }
  claims(where: {entity: {eq: $entity}}, sort: [{support: DESC}], first: 20) {
    totalCount nodes { text support statements(first: 3) { nodes { sentence post { community } } } }
  }
}"""

#: Memory is flat if it ends within this factor of where it settled.
FLAT = 1.05


def soak(ws, seconds, clients):
    """Fails on any error or lost rating. Returns what was done, and the server's memory in MB as it went."""
    # The builds add to what is said of Germans, so the other claims keep their wording.
    claims = [claim for claim in table(ws, "Claim") if claim["entity"] != "german"]
    entities = sorted({"german", *(claim["entity"] for claim in claims)})
    before, port, stop = len(table(ws, "Rating")), free_port(), threading.Event()

    def rounds():
        """At least one."""
        return takewhile(lambda number: number == 0 or not stop.is_set(), count())

    def ask(http, query, **variables):
        answer = (
            http.post("/graphql", json={"query": query, "variables": variables}).raise_for_status().json()
        )
        assert "errors" not in answer, answer
        return answer["data"]

    def connect():
        headers = {"Authorization": f"Bearer {ws.token}"}
        return httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120)

    def read(seed):
        dice = random.Random(seed)
        with connect() as http:
            for done in rounds():  # noqa: B007
                entity = dice.choice(entities)
                data = ask(http, QUERY, entity=entity, id=entity)
                assert data["claims"]["totalCount"] == data["entity"]["claimCount"] > 0
                assert data["statements"]["totalCount"] == data["entity"]["statementCount"]
        return done + 1

    def rate(seed):
        with connect() as http:
            for done in rounds():
                ask(http, rating(claims[done % len(claims)]["id"], f"rater {seed} {done}"))
                stop.wait(0.5)
        return done + 1

    def build(_):
        for done in rounds():
            file = write_posts(
                ws.root.parent / f"soak{done}.ndjson", [post(f"soak{done}", "Germans love bread!")]
            )
            subprocess.run([*FOLKGRAPH, "ingest", file, "-w", ws.root], check=True, capture_output=True)
        return done + 1

    def is_published():
        try:
            return not httpx2.get(f"http://127.0.0.1:{port}/health", timeout=60).json()["pending"]
        except httpx2.ConnectError:
            return False

    with running(*FOLKGRAPH, "serve", "--port", port, "-w", ws.root) as server:
        eventually(is_published)
        # Nothing is being published now, so these are the processes that last.
        memory, processes = [], [process := psutil.Process(server.pid), *process.children()]
        with ThreadPoolExecutor(clients + 3) as threads:
            work = {"queries": (read, clients), "ratings": (rate, 2), "builds": (build, 1)}
            futures = {
                name: [threads.submit(task, seed) for seed in range(n)] for name, (task, n) in work.items()
            }
            try:
                end, everyone = time.monotonic() + seconds, [*chain(*futures.values())]
                while not wait(everyone, 0.5, FIRST_EXCEPTION).done and time.monotonic() < end:
                    memory.append(sum(each.memory_info().rss for each in processes) >> 20)
            finally:
                stop.set()
        report = {name: sum(future.result() for future in group) for name, group in futures.items()}
        eventually(is_published)
        with connect() as http:
            published = ask(http, "{ ratings { totalCount } }")["ratings"]["totalCount"]
    assert published == before + report["ratings"]
    return report | {"memory": memory}


def main(workspace: Path, seconds: float = 300, clients: int = 32, neo4j: bool = False) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ws = Workspace(shutil.copytree(workspace, Path(folder) / "copy"))
        subprocess.run([*FOLKGRAPH, "build", "-w", ws.root], check=True)  # it may be out of date
        try:
            if neo4j:
                launch.start(ws, bolt_port=0, http_port=0)
            report = soak(ws, seconds, clients)
        finally:
            launch.shut_down(ws)
    means = [round(part.mean()) for part in np.array_split(report["memory"], 10)]
    print(report | {"memory": means})
    # The first fifth is for warming up.
    assert mean(means[-3:]) <= FLAT * mean(means[2:5]), "the server's memory grew"


if __name__ == "__main__":
    typer.run(main)
