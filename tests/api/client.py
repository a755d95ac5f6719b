"""Calling the API in process."""

from contextlib import closing

from fastapi.testclient import TestClient

from folkgraph.api.app import create_app
from folkgraph.api.graphql.execution import Request, execute
from folkgraph.api.service import Service


def client(ws, owner=False, host="127.0.0.1"):
    """Use it in a `with` block where a request starts the model's process."""
    headers = {"Authorization": f"Bearer {ws.token}"} if owner else {}
    return TestClient(create_app(ws, host), base_url="http://localhost", headers=headers)


def respond(service, query, **variables):
    """The whole GraphQL response that the owner gets."""
    return execute(service, Request(query, variables), owner=True, may_write=True)


def data(service, query, **variables):
    response = respond(service, query, **variables)
    assert "errors" not in response, response["errors"]
    return response["data"]


def ask(ws, query, **variables):
    with closing(Service(ws)) as service:
        return data(service, query, **variables)
