"""Requests generated from the API's own descriptions, valid and not, never make the server fail."""

import schemathesis
from graphql import print_schema
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from schemathesis import checks

from folkgraph.api.graphql.schema import SCHEMA, read_where
from folkgraph.graph.query.periods import period
from folkgraph.schema.errors import FolkgraphError
from tests.api.client import client, respond
from tests.api.oracle import ROOTS

CHECKS = [checks.not_a_server_error, checks.status_code_conformance, checks.response_schema_conformance]


def test_the_http_api(sample_workspace):
    with client(sample_workspace, owner=True) as server:
        described = schemathesis.openapi.from_dict(server.get("/openapi.json").json())
        for found in described.get_all_operations():
            modes = [found.ok().as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

            @settings(max_examples=settings().max_examples // 5, suppress_health_check=list(HealthCheck))
            @given(st.one_of(modes))
            def answers(case):
                request = case.as_transport_kwargs(base_url="http://localhost")
                request.pop("cookies")
                if isinstance(request.get("data"), bytes | str):
                    request["content"] = request.pop("data")
                try:
                    server.build_request(case.method, "/", files=request.get("files")).read()
                except (AttributeError, TypeError, ValueError):
                    reject()  # a form that no client could send, such as a number for a file's content
                response = server.request(**request)
                response.request.read()
                case.validate_response(response, checks=CHECKS)

            answers()


def test_graphql(embedded):
    described = schemathesis.graphql.from_file(print_schema(SCHEMA))
    fields = [*ROOTS.values(), "claim", "entity", "timeline", "communities"]

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.one_of([described["Query"][name].as_strategy() for name in fields]))
    def answers(case):
        for error in respond(embedded, case.body).get("errors", ()):
            assert not error["message"].startswith(("the server failed", "Cypher"))

    answers()


@given(st.text() | st.text('{}[]:,"1 -/NOTeq'))
def test_the_readers_of_filters_and_periods(text):
    for read, kind in (period, tuple), (lambda text: read_where("Claim", text), dict):
        try:
            assert isinstance(read(text), kind)
        except FolkgraphError as error:
            assert "\n" not in str(error)
