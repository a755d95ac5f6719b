"""A field that fails is placed and nulled as the specification says, and nothing runs twice."""

from graphql import ExecutionContext, build_schema, execute, parse
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.api.graphql.compiled import compile_operation, run_compiled

SCHEMA = build_schema(
    "type Query { may: Int, must: Int!, one: Query, loose: [Query], strict: [Query!], whole: [Query!]! }"
)
FIELDS = "may renamed: must"
QUERY = parse(
    f"{{ {FIELDS} one {{ {FIELDS} whole {{ {FIELDS} }} }} loose {{ {FIELDS} strict {{ {FIELDS} }} }} }}"
)

NUMBERS = st.sampled_from([1, 1, 1, 1, 1, 1, None, "fails"])
SOURCES = st.fixed_dictionaries({"may": NUMBERS, "must": NUMBERS, "whole": st.just([])})
for _ in range(2):
    LISTS = st.lists(SOURCES | st.none(), max_size=3)
    SOURCES = st.fixed_dictionaries(
        {"may": NUMBERS, "must": NUMBERS, "one": SOURCES, "loose": LISTS, "strict": LISTS, "whole": LISTS}
    )


@given(SOURCES)
def test_failures_are_answered_as_graphql_core_answers_them(root):
    calls = []

    def resolve(source, info):
        calls.append(info.field_name)
        if (value := (source or root).get(info.field_name)) == "fails":
            raise LookupError("no luck")
        return value

    expected = execute(SCHEMA, QUERY, field_resolver=resolve)
    expected_calls, calls = calls, []
    request = ExecutionContext.build(SCHEMA, QUERY, field_resolver=resolve)
    data, errors = run_compiled(compile_operation(request), request)

    assert (data, calls) == (expected.data, expected_calls)
    assert {tuple(error.path) for error in errors} == {tuple(error.path) for error in expected.errors or ()}
