"""Stanford OpenIE, the paper's extractor, through Stanza's CoreNLP client."""

import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

from folkgraph.models.backends.runtime import threads
from folkgraph.schema.errors import FolkgraphError, MissingExtraError
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.root import Settings
from folkgraph.toolchain import maven

RawTriple = tuple[str, str, str]

_CORENLP = "edu.stanford.nlp:stanford-corenlp:4.5.10"
_ANNOTATORS = "tokenize,pos,lemma,depparse,natlog,openie"
_STATEMENTS_PER_REQUEST = 50
_TIMEOUT_MS = 300_000  # the first request also loads the models


class PrivateServer:
    """A CoreNLP server that no other machine can reach. It ends with this object, or with this process."""

    def __init__(self, progress: Progress = silent) -> None:
        jars = maven.jars([_CORENLP, f"{_CORENLP}:models"], progress)
        launcher = Path(__file__).with_name("PrivateCoreNLP.java")
        scratch = tempfile.TemporaryDirectory(prefix="corenlp-")
        options = ["-Xmx2g", "-Djava.net.preferIPv4Stack=true", f"-Djava.io.tmpdir={scratch.name}"]
        command = [str(maven.java(progress)), *options, "-cp", f"{jars}/*", str(launcher), str(_TIMEOUT_MS)]
        # CoreNLP logs every text that it is sent, so the log stays in the private folder.
        log = Path(scratch.name, "log")
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.close = weakref.finalize(self, _stop, self.process, scratch)
        assert self.process.stdout
        self.url = self.process.stdout.readline().strip()
        if not self.url.startswith("http://"):
            cause = (self.url or log.read_text(errors="replace")).partition("\n")[0]
            raise FolkgraphError(
                f"CoreNLP did not start ({cause}); `extraction.corenlp_url` names a running server"
            )


def _stop(process: "subprocess.Popen[str]", scratch: "tempfile.TemporaryDirectory[str]") -> None:
    with scratch, process:
        process.kill()


class OpenIE:
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._url = settings.extraction.corenlp_url
        self._progress = progress

    def triples(self, statements: Sequence[str]) -> list[list[RawTriple]]:
        """Every subject, relation and object that OpenIE finds in each statement, sorted."""
        if not statements:
            return []
        client = self._client
        starts = range(0, len(statements), _STATEMENTS_PER_REQUEST)
        requests = [statements[start : start + _STATEMENTS_PER_REQUEST] for start in starts]
        with ThreadPoolExecutor(threads()) as pool:
            answers = pool.map(lambda request: self._annotate(client, request), requests)
            return [found for answer in answers for found in answer]

    @cached_property
    def _client(self) -> Any:
        try:
            from stanza.server import CoreNLPClient, StartServer
        except ModuleNotFoundError:
            raise MissingExtraError("Stanford OpenIE", "paper") from None
        self._server = None if self._url else PrivateServer(self._progress)
        return CoreNLPClient(
            start_server=StartServer.DONT_START,
            endpoint=self._server.url if self._server else self._url,
            annotators=_ANNOTATORS,
            output_format="json",
            timeout=_TIMEOUT_MS,
        )

    def _annotate(self, client: Any, statements: Sequence[str]) -> list[list[RawTriple]]:
        from stanza.server import AnnotationException

        # CoreNLP skips a line without tokens, which would shift all later answers.
        lines = [" ".join(text.split()) if any(map(str.isalpha, text)) else "." for text in statements]
        properties = {"ssplit.eolonly": "true", "timeout": str(_TIMEOUT_MS)}
        try:
            answer = client.annotate(
                "\n".join(lines), properties=properties, proxies={"no_proxy": "127.0.0.1"}
            )
            return [
                sorted(
                    {(found["subject"], found["relation"], found["object"]) for found in sentence["openie"]}
                )
                for _, sentence in zip(lines, answer["sentences"], strict=True)
            ]
        except (AnnotationException, ValueError, KeyError):
            # The cause may quote the URL, which may hold a password.
            server = "the server at `extraction.corenlp_url`" if self._url else "the private server"
            raise FolkgraphError(f"Stanford OpenIE failed: {server} did not answer as CoreNLP does") from None
