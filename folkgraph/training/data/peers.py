"""The groups that a group is compared with in an audit, and balanced with in a corpus."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import pyarrow.parquet as pq

from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import Groups
from folkgraph.schema.entities import Entity

#: It bounds the cost where a kind has hundreds of groups.
PANEL = 9


def claims_by_entity(graph: Path) -> Counter[str]:
    return Counter(pq.read_table(graph / "Claim.parquet", columns=["entity"])[0].to_pylist())


def panels(groups: Groups, claims: Mapping[str, int]) -> dict[str, list[Entity]]:
    """For each kind, the groups with the most claims.

    Where fewer than two have any, they are the workspace's first groups, or else the catalogue's.
    """
    discussed = sorted((each for each in groups.entities if each.id in claims), key=lambda it: -claims[it.id])
    found: dict[str, list[Entity]] = {}
    order = {id: place for place, id in enumerate(catalogue())}
    chosen = sorted(groups.entities, key=lambda entity: order.get(entity.id, -1))
    for pool in (catalogue().values(), chosen, discussed):
        by_kind = defaultdict(list)
        for entity in pool:
            by_kind[entity.kind].append(entity)
        found |= {kind: its[:PANEL] for kind, its in by_kind.items() if len(its) > 1 or kind not in found}
    return found
