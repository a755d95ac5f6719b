"""The stages from stored posts to a build, in order."""

from collections.abc import Sequence

from folkgraph.extraction.reader import Reader
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.clusters import clustering_fingerprint
from folkgraph.ingest.stage import Stage, TableStage
from folkgraph.ingest.stages import (
    assembly,
    claims,
    clusters,
    imports,
    language_model,
    posts,
    scores,
    statements,
    traits,
    triples,
    voices,
)
from folkgraph.ingest.stages.analyses import analyses
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.schema.identifiers import digest
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint


def plan(settings: Settings, own_traits: Sequence[Trait] = ()) -> list[Stage]:
    """Each stage with its inputs and then its outputs. Listing them loads no model."""
    models, groups = settings.models, groups_of(settings).fingerprint
    english, clustering = code_fingerprint("folkgraph.english"), clustering_fingerprint(settings)
    identity = code_fingerprint("folkgraph.ingest.sources.identity")
    own_stages: list[Stage] = [TableStage(traits.assign_own, "sayings", "own")]
    if own_traits:
        own_stages = [
            traits.meanings(settings, "sayings", "meanings"),  # an import may have come without them
            TableStage(traits.assign_own, "sayings meanings", "own", digest(own_traits)),
        ]
    return [
        TableStage(posts.gather, "", "posts post_texts census", groups + identity),
        statements.passages(settings, "post_texts", "passages"),
        TableStage(statements.list_candidates, "posts passages", "candidates unread"),
        TableStage(language_model.read, "candidates", "readings", Reader(settings).fingerprint)
        if settings.extraction.extractor == "llm"
        else statements.readings(settings, "candidates", "readings"),
        TableStage(statements.collect, "candidates readings", "found"),
        TableStage(triples.word, "found", "triples spelt", english),
        analyses(settings, "spelt", "analyses"),
        scores.embeddings(models, "triples", "embeddings"),
        TableStage(
            clusters.cluster, "triples analyses embeddings", "members contested", clustering, exclusive=True
        ),
        scores.acceptability(models, "contested", "acceptability"),
        TableStage(clusters.represent, "members contested acceptability", "claim_of representatives"),
        TableStage(
            imports.join, "posts found claim_of representatives", "imported origins statements claims"
        ),
        TableStage(
            voices.tell_voices, "statements origins post_texts", "voiced", code_fingerprint(voices.RULES)
        ),
        TableStage(traits.list_said, "claims voiced", "said spelt"),
        analyses(settings, "spelt", "analyses"),
        TableStage(claims.describe, "claims statements analyses", "described masked", clustering),
        scores.sentiment(models, "masked", "sentiment"),
        scores.embeddings(models, "claims", "embeddings"),
        TableStage(
            claims.link_contradictions, "claims analyses embeddings", "vectors contradictions", clustering
        ),
        TableStage(traits.list_sayings, "said analyses claims imported", "sayings unscored given plain"),
        traits.meanings(settings, "unscored", "meanings"),
        traits.gists(settings, "plain", "gists"),
        TableStage(traits.collect, "sayings given plain meanings gists", "content assigned uses"),
        TableStage(
            assembly.fill_build,
            "candidates unread imported census origins voiced described sentiment vectors contradictions "
            "content",
            assembly.BEFORE_TRAITS,
            checkpoint=True,
        ),
        *own_stages,
        TableStage(traits.add_emergent, "given assigned own uses", "traits expressions"),
        TableStage(assembly.add_traits, f"traits expressions {assembly.BEFORE_TRAITS}", ""),
    ]
