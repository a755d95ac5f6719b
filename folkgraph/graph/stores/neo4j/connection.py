"""Talking to Neo4j through the official driver, with its failures as one clear line."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from folkgraph.graph.stores.neo4j.address import Address
from folkgraph.graph.stores.store import READ_ONLY, TOO_SLOW, QueryError
from folkgraph.schema.errors import FolkgraphError

#: How long a write is tried again after a deadlock, a lost connection or a change of leader.
RETRY_SECONDS = 15.0

# Without a handler, Python prints the driver's warning about every retry.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    """A pool of connections to one database. Threads may share it."""

    def __init__(self, address: Address) -> None:
        self.address = address
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password) if address.password else None,
                connection_timeout=10,
                connection_acquisition_timeout=20,
                liveness_check_timeout=60,  # firewalls drop idle connections without a word
                max_transaction_retry_time=RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                fetch_size=-1,  # every result is read whole, so paging it would only add round trips
            )
        # In a cluster, a read then waits for its member to have what was written before.
        is_one_server = isinstance(self._driver, neo4j.BoltDriver)
        self._bookmarks = None if is_one_server else neo4j.GraphDatabase.bookmark_manager()

    def read(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, timeout: float | None = None
    ) -> list[neo4j.Record]:
        """Run a query in one round trip. The server refuses it if it writes."""

        def attempt() -> list[neo4j.Record]:
            with self._session(neo4j.READ_ACCESS) as session:
                return list(session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters or {})))

        with self._explained():
            try:
                return attempt()
            except (exceptions.DriverError, exceptions.Neo4jError) as error:
                if error.is_retryable():  # a pooled connection may have gone stale
                    return attempt()
                raise

    def write(self, statements: Sequence[str], **parameters: Any) -> list[neo4j.Record]:
        """Run statements in one transaction, with retries, and return the records of the last."""

        def work(transaction: neo4j.ManagedTransaction) -> list[neo4j.Record]:
            return [list(transaction.run(statement, parameters)) for statement in statements][-1]

        with self._explained(), self._session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(work)

    def close(self) -> None:
        self._driver.close()

    def _session(self, access: str) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database, default_access_mode=access, bookmark_manager=self._bookmarks
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        server = f"Neo4j at {self.address.uri}"
        try:
            yield
        except exceptions.Neo4jError as error:
            raise self._refusal(server, error) from None
        except (exceptions.BrokenRecordError, OverflowError, UnicodeError) as error:
            raise QueryError(f"Cypher: a value cannot pass to or from Neo4j: {error}") from None
        except (exceptions.ConfigurationError, ValueError) as error:
            raise FolkgraphError(f"cannot use {server}: {error}") from None
        except (exceptions.DriverError, OSError):
            raise FolkgraphError(f"{server} does not answer: {self.address.remedy}") from None

    def _refusal(self, server: str, error: exceptions.Neo4jError) -> FolkgraphError:
        cause = (error.message or "").strip().partition("\n")[0]
        match (error.code or "").split(".")[2:]:
            case ["Security", "Unauthorized" | "AuthenticationRateLimit"]:
                return FolkgraphError(
                    f"{server} refused the credentials of user {self.address.user!r}: check "
                    "NEO4J_USERNAME and NEO4J_PASSWORD, or [neo4j] user and password"
                )
            case ["Statement", "AccessMode"]:
                return QueryError(READ_ONLY)
            case ["Statement", _]:
                return QueryError(f"Cypher: {cause}")
            case ["Transaction", "TransactionTimedOutClientConfiguration"]:
                return QueryError(TOO_SLOW)
            case ["Schema", "ConstraintValidationFailed" | "ConstraintCreationFailed"]:
                return FolkgraphError(
                    f"{server} has a node of your own whose label and id clash with the graph's: {cause}"
                )
        return FolkgraphError(f"{server}: {cause}")
