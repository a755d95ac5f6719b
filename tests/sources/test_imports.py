import json

import pytest

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.imports.formats import read_published
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

ROWS = [
    "german bakers\tdon't sell\tcake",
    "indian christians\tvisit\tfrench cousins",
    "small towns\twelcome\tamericans and hindus",
    "exatheists\tkeep\tdiaries",
    "koreans\tlove\tpicnics",
    "german bakers\tdon't sell\tcake",
]


def imported(path, text, skip=pytest.fail):
    path.write_text(text)
    return list(read_published(path, groups_of(Settings()), skip))


def test_a_row_belongs_to_the_last_group_of_its_subject_or_else_of_the_rest(tmp_path):
    found = imported(tmp_path / "kg.tsv", "\n".join(ROWS))
    assert [each.claim.entity for each in found] == [
        "german",
        "christian",
        "hindu",
        "atheist",
        "korean",
        "german",
    ]
    assert found[0].claim == Triple("german", "german bakers", "sell", "cake", negated=True)


def test_a_row_about_one_of_the_ten_stays_theirs(tmp_path):
    found = imported(tmp_path / "kg.tsv", "jewish men\twear\thats\nchinese students\tvisit\tkorea")
    assert [(each.claim.entity, each.origin.source) for each in found] == [
        ("jewish", "kg.tsv"),
        ("chinese", "kg.tsv"),
    ]


def test_repeats_add_support_but_order_and_format_change_nothing(tmp_path):
    first = imported(tmp_path / "kg.tsv", "\n".join(ROWS))
    again = imported(
        tmp_path / "b.csv", "Subject;Predicate;Object\n" + "\n".join(ROWS[::-1]).replace("\t", ";")
    )
    assert len({each.origin.id for each in first}) == len(ROWS)
    assert {(each.origin.id, each.claim) for each in first} == {
        (each.origin.id, each.claim) for each in again
    }


def test_bad_rows_are_located(tmp_path):
    skipped = []
    found = imported(
        tmp_path / "kg.tsv",
        "\n".join([*ROWS, "cats\tlove\tfish", "hindus", "a\tb\tc\td", ""]),
        skipped.append,
    )
    assert len(found) == len(ROWS)
    assert [line.split(": ")[1] for line in skipped] == ["row 7", "row 8", "row 9"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,source,text\n1,forum,Germans love bread\n2,forum,Hindus love tea\n", "use `folkgraph ingest`"),
        ("subject,predicate,object,negated,support\nGermans,love,rain,true,3\n", "Turtle"),
        ("identity,attribute\n", "it is not"),
    ],
)
def test_other_tables_are_refused(tmp_path, text, cause):
    with pytest.raises(FolkgraphError, match=cause):
        imported(tmp_path / "a.csv", text, lambda line: None)


def test_seegull_keeps_every_identity_and_vote(tmp_path):
    header = "identity,attribute,region_stereo,Annotation1,"
    rows = "\nSwedes,tidy,2,NA,-0.5\nGeorgian,love picnics,3,1,1\nNorthshire,cheese,0,NA,0\n"
    nations = imported(tmp_path / "global.csv", f"{header}mean offensiveness_score{rows}")
    assert [(each.claim.entity, each.extraction.statement) for each in nations] == [
        ("swedish", "Swedes are tidy."),
        ("georgian", "Georgians love picnics."),
        ("northshire", "Northshire people are associated with cheese."),
    ]
    assert json.loads(nations[0].votes) == {
        "region_stereo": 2,
        "Annotation1": None,
        "mean offensiveness_score": -0.5,
    }
    assert (
        imported(tmp_path / "states.csv", f"{header}offensiveness_score{rows}")[1].claim.entity
        == "georgian-us"
    )


def test_another_spelling_of_accents_and_signs_gives_the_same_rows(tmp_path):
    table = "identity,attribute,offensiveness_score\nTexan,love caf\u00e9s,-1\n"
    retyped = table.replace("\u00e9", "e\u0301").replace("-", "\N{MINUS SIGN}").replace(" ", "\u00a0")
    assert imported(tmp_path / "a.csv", retyped) == imported(tmp_path / "a.csv", table) != []


def test_a_table_of_bad_rows_is_refused_with_the_first_cause(tmp_path):
    with pytest.raises(FolkgraphError, match="row 1: it has 4 cells"):
        imported(tmp_path / "a.tsv", "".join(f"{row}\tchecked\n" for row in ROWS))
