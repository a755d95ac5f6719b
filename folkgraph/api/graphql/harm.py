"""The harm of terms and of traits' sides, by which a page can veil them."""

from typing import Any

import graphene

from folkgraph.graph.summaries import harm

TERM_HARM = "The harm that a quarter of the statements with this term reach, by their claims."
SIDE_HARM = "The mean harm of the findings on this side of the trait; null if there are none."


def _side(holds: bool) -> Any:
    return graphene.Float(
        description=SIDE_HARM, resolver=lambda trait, _: harm.of_side(trait.batch.graph, trait["id"], holds)
    )


class TraitFields:
    says_harm = _side(True)
    denies_harm = _side(False)


class AssociationFields:
    harm = graphene.Float(
        description=TERM_HARM,
        resolver=lambda row, _: harm.of_term(row.batch.graph, row["id"]),
    )
