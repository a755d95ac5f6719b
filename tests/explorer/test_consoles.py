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


def test_graphiql_stops_writing_after_sign_out_in_another_tab(visit, sample_workspace):
    mutation = 'mutation { restoreClaim(id: "none") { id } }'
    console = visit(sample_workspace, f"/graphql?query={mutation}", owner=True)
    console.get_by_role("button", name="Execute query").click()
    expect(console.locator(".result-window")).to_contain_text("is not hidden")

    explorer = console.context.new_page()
    explorer.goto("/")
    explorer.get_by_role("link", name="Sign out").click()
    expect(explorer.get_by_role("link", name="Sign in").last).to_be_visible()
    console.get_by_role("button", name="Execute query").click()
    expect(console.locator(".result-window")).to_contain_text("needs the workspace's token")


def test_the_reference_sends_the_examples_that_it_shows(visit, sample_workspace):
    page = visit(sample_workspace, "/docs")
    page.get_by_role("button", name="Authorize").first.click()
    owner = page.locator(".auth-container", has_text="HTTPBearer")
    owner.get_by_role("textbox").fill(sample_workspace.token)
    owner.get_by_role("button", name="Apply credentials").click()
    page.locator(".close-modal").click()
    for path in ("/graphql", "/verbalize", "/corpus/links", "/train/mlm", "/probe", "/audit"):
        route = page.locator(".opblock-post", has=page.locator(f'[data-path="{path}"]'))
        route.locator(".opblock-summary-control").click()
        route.get_by_role("button", name="Try it out").click()
        with page.expect_response(f"**{path}") as sent:
            route.get_by_role("button", name="Execute").click()
        assert sent.value.ok and "errors" not in sent.value.json()
