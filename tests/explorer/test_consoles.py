"""GraphiQL and the HTTP API's reference, in a real browser that reaches nothing but the server."""

from playwright.sync_api import expect


def test_graphiql_runs_its_first_query_with_the_explorers_token(visit, sample_workspace):
    page = visit(sample_workspace, "/graphql", owner=True, private=True)
    page.get_by_role("button", name="Execute query").click()
    expect(page.locator(".result-window")).to_contain_text("Germans love bread.")
    page.get_by_role("button", name="Show Documentation Explorer").click()
    expect(page.locator(".graphiql-doc-explorer")).to_contain_text("ClaimWhere")


def test_the_reference_calls_a_route(visit, sample_original):
    page = visit(sample_original, "/docs")
    page.get_by_role("button", name="GET /health").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"embedded"')
