"""The whole of `folkgraph.toml`."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import ValidationError, model_validator

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.clustering import ClusteringSettings
from folkgraph.schema.settings.dataset import DatasetSettings
from folkgraph.schema.settings.entities import EntitySettings
from folkgraph.schema.settings.extraction import ExtractionSettings
from folkgraph.schema.settings.jobs import JobSettings
from folkgraph.schema.settings.llm import LlmSettings
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.schema.settings.neo4j import Neo4jSettings
from folkgraph.schema.settings.presets import PRESETS
from folkgraph.schema.settings.section import Section, first_fault
from folkgraph.schema.settings.server import ServerSettings
from folkgraph.schema.settings.sources import SourceSettings
from folkgraph.schema.settings.splits import SplitsSettings
from folkgraph.schema.settings.training import TrainingSettings

S = TypeVar("S", bound=Section)
Tables = Mapping[str, dict[str, Any]]


class Settings(Section):
    preset: Literal["default", "paper"] = "default"
    """`paper` starts from StereoKG's own choices; settings that you write still win."""

    entities: EntitySettings = EntitySettings()
    sources: SourceSettings = SourceSettings()
    extraction: ExtractionSettings = ExtractionSettings()
    llm: LlmSettings = LlmSettings()
    models: ModelSettings = ModelSettings()
    clustering: ClusteringSettings = ClusteringSettings()
    dataset: DatasetSettings = DatasetSettings()
    neo4j: Neo4jSettings = Neo4jSettings()
    server: ServerSettings = ServerSettings()
    jobs: JobSettings = JobSettings()
    training: TrainingSettings = TrainingSettings()
    splits: SplitsSettings = SplitsSettings()

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: dict[str, Any]) -> dict[str, Any]:
        return _over(values, PRESETS.get(str(values.get("preset")), {}))


def _over(values: Mapping[str, Any], defaults: Tables) -> dict[str, Any]:
    return dict(values) | {
        name: table | written
        for name, table in defaults.items()
        if isinstance(written := values.get(name, {}), dict)
    }


def read_toml(path: Path, section: type[S], defaults: Tables | None = None) -> S:
    try:
        return checked(tomllib.loads(path.read_text(encoding="utf-8-sig")), section, str(path), defaults)
    except UnicodeDecodeError:
        raise FolkgraphError(f"{path} is not UTF-8; save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FolkgraphError(f"{path} is not valid TOML: {error}") from None


def checked(
    values: S | Mapping[str, Any], section: type[S], origin: str, defaults: Tables | None = None
) -> S:
    """Valid settings, or an error that says what is wrong in `origin`."""
    try:
        return section.model_validate(
            _over(values, defaults or {}) if isinstance(values, Mapping) else values
        )
    except ValidationError as error:
        raise FolkgraphError(f"{origin}: {first_fault(error, section)}") from None
