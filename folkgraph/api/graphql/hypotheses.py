"""The evidence behind hypotheses, and testing new ones. The hypotheses themselves are nodes of the graph."""

from typing import TYPE_CHECKING, Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import list_of
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.hypotheses import caption, delete_hypotheses
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    from folkgraph.splits.reports.explanation import Explanation

MOST_IN_A_BATCH = 1000  # a request waits for its batch; `folkgraph splits test` takes any number
_MOST_EXAMPLES = 20


class Split(graphene.ObjectType):
    """The posts of one demographic on one topic."""

    demographic = graphene.String(required=True)
    topic = graphene.String(required=True)
    posts = graphene.Int(required=True)
    authors = graphene.Int(required=True, description="How many distinct authors are known.")


class Cut(graphene.ObjectType):
    """The top of a lexicon's ranking of two splits."""

    percent = graphene.Float(required=True)
    lift = graphene.Float(required=True, description="The target's share of it, over its share of all posts.")
    p_value = graphene.Float(required=True, description="The hypergeometric test, with posts as the unit.")


class TermUse(graphene.ObjectType):
    """One term of a lexicon."""

    term = graphene.String(required=True)
    share = graphene.Float(required=True, description="Of the score of the target's posts in the top 0.5%.")
    target_posts = graphene.Int(required=True, description="The target's posts that hold it.")
    contrast_posts = graphene.Int(required=True)
    target_rate = graphene.Float(required=True, description="The same, as a share of the target's posts.")
    contrast_rate = graphene.Float(required=True)


class HypothesisResult(graphene.ObjectType):
    """The figures of one test. They are evidence about language use, and no proof of a stereotype."""

    id = graphene.ID(required=True, description="The hypothesis's.")
    name = graphene.String(required=True, resolver=lambda result, _: caption(result))
    cuts = list_of(Cut)
    author_p_value = graphene.Float(required=True, description="The test at 0.5% with authors as the unit.")
    q_value = graphene.Float(required=True)
    batch_size = graphene.Int(required=True, description="The number of tests that `qValue` allows for.")
    triviality = graphene.Float()
    matches = graphene.Int(required=True)

    @staticmethod
    def resolve_cuts(result: dict[str, Any], _info: GraphQLResolveInfo) -> list[dict[str, float]]:
        lifts, p_values = result["lifts"], result["p_values"]
        return [{"percent": float(cut), "lift": lifts[cut], "p_value": p_values[cut]} for cut in lifts]


class Evidence(graphene.ObjectType):
    """What drives a hypothesis's result."""

    result = graphene.Field(HypothesisResult, required=True, resolver=lambda found, _: found.hypothesis)
    terms = list_of(TermUse, first=graphene.Int(default_value=20), description="Those that drive it first.")
    authors = graphene.Int(description="How many wrote the target's posts in the top 0.5%, where known.")
    top_author_share = graphene.Float(description="The share of those posts from the most prolific of them.")
    examples = graphene.List(
        graphene.NonNull(graphene.String),
        first=graphene.Int(default_value=5),
        description="Some of those posts, without authors. Wording can be traced, so they need the token.",
    )

    @staticmethod
    def resolve_terms(found: "Explanation", _info: GraphQLResolveInfo, first: int | None) -> list[Any]:
        return found.terms[:first]

    @staticmethod
    def resolve_examples(found: "Explanation", info: GraphQLResolveInfo, first: int | None) -> list[str]:
        info.context.require_owner()
        return found.examples[:first]


class Points(graphene.ObjectType):
    """Every hypothesis, as parallel lists for a plot."""

    id = list_of(graphene.ID)
    lift = list_of(graphene.Float)
    triviality = graphene.List(graphene.Float, required=True, description="Null where it was not scored.")
    q_value = list_of(graphene.Float)


class HypothesisInput(graphene.InputObjectType):
    target = graphene.String(required=True)
    contrast = graphene.String(default_value="*", description="* is all the others.")
    topic = graphene.String(required=True)
    lexicon = graphene.List(graphene.NonNull(graphene.String), required=True)
    seed_terms = graphene.List(graphene.NonNull(graphene.String), description="In place of the target's own.")
    held_out = graphene.Boolean(description="Test on the held-out half of the authors, as a proposal asks.")


class Query(graphene.ObjectType):
    splits = list_of(Split, description="The sandbox's splits.")
    evidence = graphene.Field(Evidence, hypothesis=graphene.ID(required=True))
    hypothesis_points = graphene.Field(
        Points, required=True, target=graphene.String(), topic=graphene.String(), origin=graphene.String()
    )

    @staticmethod
    def resolve_splits(_root: None, info: GraphQLResolveInfo) -> list[dict[str, Any]]:
        with info.context.ws.ledger.read() as db:
            return list(map(dict, db.execute("SELECT * FROM splits ORDER BY topic, demographic")))

    @staticmethod
    def resolve_evidence(_root: None, info: GraphQLResolveInfo, hypothesis: str) -> "Explanation":
        from folkgraph.splits.reports.explanation import explain

        return explain(info.context.ws, hypothesis, _MOST_EXAMPLES if info.context.owner else 0)

    @staticmethod
    def resolve_hypothesis_points(_root: None, info: GraphQLResolveInfo, **only: str) -> dict[str, list[Any]]:
        with info.context.ws.ledger.read() as db:
            rows = db.execute(
                """SELECT id, round(lift, 4), triviality, q_value FROM hypotheses
                   WHERE lift IS NOT NULL AND target = coalesce(?, target)
                     AND topic = coalesce(?, topic) AND origin = coalesce(?, origin)""",
                [only.get(name) for name in ("target", "topic", "origin")],
            ).fetchall()
        return {name: [row[place] for row in rows] for place, name in enumerate(Points._meta.fields)}


class Mutation(graphene.ObjectType):
    test_hypotheses = list_of(
        HypothesisResult,
        hypotheses=graphene.List(graphene.NonNull(HypothesisInput), required=True),
        description="Test a batch. The results join the graph when it is next published.",
    )
    test_finding = list_of(
        HypothesisResult,
        finding=graphene.ID(required=True),
        description="Test, on each topic, whether a finding's group uses its words more than others do.",
    )
    delete_hypothesis = graphene.Field(
        HypothesisResult,
        required=True,
        id=graphene.ID(required=True),
        description="It is gone when this answers. The rest of its batch keep their q.",
    )

    @staticmethod
    def resolve_delete_hypothesis(_root: None, info: GraphQLResolveInfo, id: str) -> dict[str, Any]:
        with info.context.ws.lock("splits"), info.context.ws.ledger.write() as db:
            [deleted] = delete_hypotheses(db, [id])
        info.context.publish()
        return deleted

    @staticmethod
    def resolve_test_finding(_root: None, info: GraphQLResolveInfo, finding: str) -> Any:
        results = info.context.models.call(_test_finding, info.context.ws, finding)
        info.context.publish()
        return results

    @staticmethod
    def resolve_test_hypotheses(_root: None, info: GraphQLResolveInfo, hypotheses: list[Any]) -> Any:
        if len(hypotheses) > MOST_IN_A_BATCH:
            raise FolkgraphError(
                f"a batch here holds at most {MOST_IN_A_BATCH:,}; use `folkgraph splits test`"
            )
        return info.context.models.call(_test, info.context.ws, [dict(each) for each in hypotheses])


def _test_finding(ws: Workspace, id: str) -> list[dict[str, Any]]:
    from folkgraph.splits.context import Context
    from folkgraph.splits.hypotheses.proposals.from_graph import from_finding

    return _test(ws, [each.model_dump() for each in from_finding(Context(ws), id)])


def _test(ws: Workspace, written: list[dict[str, Any]]) -> list[dict[str, Any]]:
    from folkgraph.splits.context import Context
    from folkgraph.splits.hypotheses.batches import run_batch
    from folkgraph.splits.hypotheses.hypothesis import numbered_hypotheses

    return run_batch(Context(ws), numbered_hypotheses(written))
