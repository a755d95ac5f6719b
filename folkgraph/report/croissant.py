"""A dataset's metadata in MLCommons' Croissant 1.0."""

import hashlib
from collections.abc import Mapping
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.report.facts import Facts
from folkgraph.schema import graph

#: A dataset's tables, each with the kind of node that its rows are.
TABLES = {
    table: graph.TABLES[kind]
    for table, kind in {
        "claims": "Claim",
        "findings": "Finding",
        "statements": "Statement",
        "mentions": "Mention",
    }.items()
}

_MEDIA_TYPES = {".parquet": "application/x-parquet", ".ttl": "text/turtle"}
_DATA_TYPES = {
    "sc:Boolean": pa.types.is_boolean,
    "sc:Integer": pa.types.is_integer,
    "sc:Float": pa.types.is_floating,
    "sc:Date": pa.types.is_temporal,
}
_TERMS = """citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset
    jsonPath key md5 parentField path recordSet references regex repeated replace separator source subField
    transform"""
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: {"@id": f"cr:{term}", "@type": "@json"} for term in ("data", "examples")},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}


def croissant(facts: Facts, files: Mapping[str, Path]) -> dict[str, Any]:
    """`files` are by their names in the dataset."""
    about = facts.about
    described = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": about.title,
        "description": "What social-media posts claim about social groups. None of it is asserted, "
        "and much is false or offensive.",
        "identifier": facts.graph,
        "version": "1.0.0",
        "datePublished": date.today().isoformat(),
        "creator": about.creator and {"@type": "sc:Person", "name": about.creator},
        "license": about.license_address or about.license,
        "citeAs": facts.citation,
        "distribution": [_file(name, path) for name, path in files.items()],
        "recordSet": [_records(name, path) for name, path in files.items() if name.endswith(".parquet")],
    }
    return {name: value for name, value in described.items() if value}


def _file(name: str, path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    content = {"contentUrl": name, "encodingFormat": _MEDIA_TYPES[PurePosixPath(name).suffix]}
    return {"@type": "cr:FileObject", "@id": name, "name": name, **content, "sha256": checksum}


def _records(name: str, path: Path) -> dict[str, Any]:
    table = PurePosixPath(name).stem
    helps = {part.name: part.help for part in TABLES[table].properties}
    fields = []
    for place, column in enumerate(pq.read_schema(path)):
        # A user's own column may have any name, and an id may not.
        id = f"{table}/{column.name if column.name.isascii() and column.name.isidentifier() else place}"
        field = {"@type": "cr:Field", "@id": id, "name": id}
        field |= {"description": helps[column.name]} if column.name in helps else {}
        is_list = pa.types.is_list(column.type)
        type = column.type.value_type if is_list else column.type
        data_type = next((name for name, fits in _DATA_TYPES.items() if fits(type)), "sc:Text")
        source = {"fileObject": {"@id": name}, "extract": {"column": column.name}}
        fields.append(
            {**field, "dataType": data_type, "source": source, **({"repeated": True} if is_list else {})}
        )
    return {
        "@type": "cr:RecordSet",
        "@id": table,
        "name": table,
        "description": TABLES[table].help,
        "field": fields,
    }
