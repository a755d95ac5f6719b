"""Which models made a graph."""

from pathlib import Path

from folkgraph.models.download.weights import revision
from folkgraph.models.roles.parser import Parser
from folkgraph.schema.settings.models import ModelSettings

_NETWORKS = ("embedder", "entailment", "sentiment", "acceptability")


def provenance(settings: ModelSettings) -> dict[str, dict[str, str | None]]:
    """Each role's model and revision. A folder's path is left out, since provenance gets published."""
    names = {role: str(getattr(settings, role)) for role in ("parser", *_NETWORKS)}
    revisions = {role: revision(names[role]) for role in _NETWORKS}
    return {
        "models": {
            role: Path(name).name if Path(name).expanduser().is_dir() else name
            for role, name in names.items()
        },
        "revisions": {"parser": Parser(settings).fingerprint} | revisions,
    }
