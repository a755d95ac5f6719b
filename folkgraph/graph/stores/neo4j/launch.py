"""Starting and stopping the private Neo4j Community server, straight from its Maven Central artifacts."""

import os
import secrets
import signal
import socket
import subprocess
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from folkgraph.graph.build.publish import publish
from folkgraph.graph.stores.neo4j.address import configured_address, private_address
from folkgraph.graph.stores.neo4j.private import HOST, PrivateServer, Process
from folkgraph.graph.stores.neo4j.store import Neo4jStore
from folkgraph.schema.browser_style import style_sheet
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.toolchain import maven
from folkgraph.workspace.files import write_secret
from folkgraph.workspace.workspace import Workspace

ARTIFACTS = ("org.neo4j:neo4j:5.26.30", "org.neo4j.client:neo4j-browser:5.24.0")
USUAL_BOLT_PORT, USUAL_HTTP_PORT = 7687, 7474

_OPENED = [
    f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")
]
# The throughput collector publishes faster than the default one.
_TUNING = ["-XX:+UseParallelGC", "-XX:+UnlockExperimentalVMOptions", "-XX:+TrustFinalNonStaticFields"]
_START_SECONDS = 600  # recovery after a kill replays the log
_STOP_SECONDS = 120

_CONFIGURATION = """\
# Written by `folkgraph neo4j start`, each time.
server.default_listen_address={host}
server.default_advertised_address={host}
server.bolt.listen_address=:{bolt}
server.bolt.advertised_address=:{bolt}
server.http.listen_address=:{http}
server.http.advertised_address=:{http}
server.memory.pagecache.size={cache}m
dbms.security.auth_enabled=true
dbms.security.allow_csv_import_from_file_urls=false
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
client.allow_telemetry=false
# The workspace is the record, so the log is kept only as long as recovery needs it.
db.tx_log.rotation.retention_policy=keep_none
db.tx_log.preallocate=false
# Saves ten idle seconds in stopping.
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
"""


def start(
    workspace: Workspace,
    bolt_port: int | None = None,
    http_port: int | None = None,
    progress: Progress = silent,
) -> Process:
    """Launch the server, publish the graph to it, and only then make it the workspace's store."""
    if configured := configured_address(workspace):
        raise FolkgraphError(
            f"this workspace already uses the Neo4j at {configured.uri}: unset NEO4J_URI or [neo4j] uri first"
        )
    process = launch(workspace, bolt_port, http_port, progress)
    server = PrivateServer(workspace)
    with workspace.lock("publish"), closing(Neo4jStore(workspace, private_address(server))) as store:
        if folder := workspace.graph_folder():
            store.publish(folder, folder, progress)
        server.use()
    publish(workspace, progress)
    return process


def launch(
    workspace: Workspace,
    bolt_port: int | None = None,
    http_port: int | None = None,
    progress: Progress = silent,
) -> Process:
    """Start the server unless it runs, and return when it answers. It outlives this process."""
    server = PrivateServer(workspace)
    with workspace.lock("neo4j"):
        if not server.running():
            jars = maven.jars(ARTIFACTS, progress)
            java = [str(maven.java(progress)), *_OPENED, "-cp", f"{jars}/*"]
            progress("Starting Neo4j", 0, None)
            _spawn(workspace, server, java, bolt_port, http_port)
        process = _await_start(server)
    progress("Starting Neo4j", 1, 1)
    return process


def shut_down(workspace: Workspace) -> bool:
    """Stop the server, and say whether it was running. Its data stays, so the next start is quick."""
    server = PrivateServer(workspace)
    with workspace.lock("neo4j"):
        server.stop_using()
        process = server.running()
        if not process:
            return False
        os.kill(process.pid, signal.SIGTERM)
        deadline = time.monotonic() + _STOP_SECONDS
        while server.running():
            if time.monotonic() > deadline:
                os.kill(process.pid, signal.SIGKILL)  # the next start recovers from the log
            time.sleep(0.05)
    return True


def _spawn(
    workspace: Workspace, server: PrivateServer, java: list[str], bolt_port: int | None, http_port: int | None
) -> None:
    settings = workspace.settings.neo4j
    with _reserve(bolt_port, USUAL_BOLT_PORT) as bolt, _reserve(http_port, USUAL_HTTP_PORT) as http:
        bolt_port, http_port = int(bolt.getsockname()[1]), int(http.getsockname()[1])
    server.home.mkdir(mode=0o700, exist_ok=True)
    for folder in ("conf", "logs"):
        (server.home / folder).mkdir(exist_ok=True)
    configuration = _CONFIGURATION.format(host=HOST, bolt=bolt_port, http=http_port, cache=settings.cache_mb)
    (server.home / "conf" / "neo4j.conf").write_text(configuration)
    server.style_sheet.write_text(style_sheet())
    if not (server.home / "data" / "dbms" / "auth.ini").exists():
        _set_password(server, java)
    command = [*java, *_TUNING, f"-Xmx{settings.heap_mb}m", "org.neo4j.server.CommunityEntryPoint"]
    with server.hold_alive() as alive, server.log.open("w") as log:
        child = subprocess.Popen(
            [*command, f"--home-dir={server.home}", f"--config-dir={server.home / 'conf'}"],
            cwd=server.home,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[alive.fileno()],
            start_new_session=True,
        )
        server.record(Process(child.pid, bolt_port, http_port))
    threading.Thread(target=child.wait, daemon=True).start()


def _reserve(wanted: int | None, usual: int) -> socket.socket:
    """A socket on the port asked for; or else on the usual one if that is free, or on any other."""
    try:
        return socket.create_server((HOST, usual if wanted is None else wanted))
    except OSError as error:
        if wanted is not None:
            raise FolkgraphError(
                f"Neo4j cannot listen on port {wanted}: {os.strerror(error.errno or 0)}"
            ) from None
        return socket.create_server((HOST, 0))


def _set_password(server: PrivateServer, java: list[str]) -> None:
    if not server.password_file.exists():
        write_secret(server.password_file, secrets.token_hex(16))
    # Java reads these arguments from a file, since anybody can list a process's own.
    arguments = server.home / "conf" / "arguments"
    write_secret(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {server.password()}")
    try:
        environment = os.environ | {"NEO4J_HOME": str(server.home), "NEO4J_CONF": str(arguments.parent)}
        done = subprocess.run([*java, f"@{arguments}"], env=environment, capture_output=True, text=True)
    finally:
        arguments.unlink()
    if done.returncode:
        lines = done.stderr.replace(server.password(), "***").strip().splitlines()
        cause = next((line for line in lines if not line.startswith("Picked up")), "")  # Java's options
        raise FolkgraphError(f"cannot set the password of the private Neo4j: {cause}")


def _await_start(server: PrivateServer) -> Process:
    deadline = time.monotonic() + _START_SECONDS
    while (process := server.running()) and time.monotonic() < deadline:
        # HTTP is the last thing that the server opens.
        with suppress(OSError), socket.create_connection((HOST, process.http_port), timeout=1):
            return process
        time.sleep(0.1)
    raise FolkgraphError(f"Neo4j did not start{_last_cause(server.log)}; see {server.log}")


def _last_cause(log: Path) -> str:
    causes = [line for line in log.read_text().splitlines() if "Caused by:" in line or " ERROR " in line]
    return f" ({causes[-1].strip()})" if causes else ""
