import re
from collections import Counter

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from folkgraph.rating.sampling import draw_claims
from folkgraph.rating.sheets import write_sheet
from folkgraph.rating.studies import create_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import CLAIM_RUBRIC, Subject
from tests.rating.sheets import SCALES, read, run, run_json, write


def test_a_sheet_has_a_row_for_each_item_and_shows_no_stratum(sample_workspace, tmp_path):
    drawn = run_json(sample_workspace, "rate", "sample", tmp_path / "s.csv", "--size", 12)
    assert drawn == {"study": 1, "items": 14, "singleton": 6, "cluster": 6, "repeats": 2}
    rows = read(tmp_path / "s.csv")
    assert list(rows[0]) == ["item", "text", *SCALES]
    assert len({row["item"] for row in rows}) == 14
    assert sorted(Counter(row["text"] for row in rows).values()) == [1] * 10 + [2] * 2
    assert not any(row[scale] for row in rows for scale in SCALES)
    assert all(re.fullmatch("item-[a-z]+", row["item"]) for row in rows)


def test_the_seed_decides_the_study(sample_workspace, tmp_path):
    numbers = [
        run_json(sample_workspace, "rate", "sample", tmp_path / name, "--size", 8, "--seed", seed)["study"]
        for name, seed in [("a.csv", 1), ("b.csv", 1), ("c.csv", 2)]
    ]
    assert numbers == [1, 1, 2]
    a, b, c = (read(tmp_path / f"{name}.csv") for name in "abc")
    assert a == b
    assert {row["text"] for row in a} != {row["text"] for row in c}


def test_entities_take_turns_when_asked(sample_original):
    claims = draw_claims(sample_original, 8, seed=0, by_entity=True)
    cells = Counter((claim.text[:3], claim.stratum) for claim in claims)
    assert list(cells.values()) == [1] * 8


def test_a_claim_that_one_voice_repeats_is_a_singleton(sample_original):
    strata = {claim.text: claim.stratum for claim in draw_claims(sample_original, 99, 0, False)}
    assert strata["French people eat dinner late."] == "singleton"
    assert strata["French people are rude to tourists."] == "cluster"


def test_a_small_selection_is_taken_whole(sample_workspace, tmp_path):
    result = run(sample_workspace, "rate", "sample", tmp_path / "s.csv", "--entity", "french", "--repeats", 0)
    assert "only 5 claims" in result.stderr
    assert [row["text"][:6] for row in read(tmp_path / "s.csv")] == ["French"] * 5


def test_an_empty_workspace_says_what_to_do(workspace):
    with pytest.raises(FolkgraphError, match="run `folkgraph ingest`"):
        run(workspace, "rate", "sample")


def test_a_filled_sheet_is_overwritten_only_on_request(sample_workspace, tmp_path):
    sheet = tmp_path / "s.csv"
    run(sample_workspace, "rate", "sample", sheet, "--size", 4)
    filled = write(sheet, [row | {"COH": 2} for row in read(sheet)]).read_bytes()
    with pytest.raises(FolkgraphError, match="has changed since"):
        run(sample_workspace, "rate", "sample", sheet, "--size", 6)
    assert sheet.read_bytes() == filled
    assert len(run_json(sample_workspace, "rate", "studies")) == 1
    run(sample_workspace, "rate", "sample", sheet, "--size", 6, "--overwrite")
    assert {row["COH"] for row in read(sheet)} == {""}


@pytest.mark.parametrize(
    "content", [b"text\nmy only posts\n", b"item,text,COH,COM,DOM,CR1,CR2\nx,caf\xe9,2,2,2,1,3\n"]
)
def test_only_a_blank_sheet_is_overwritten(sample_workspace, tmp_path, content):
    sheet = tmp_path / "s.csv"
    for size in (4, 6):
        run(sample_workspace, "rate", "sample", sheet, "--size", size, "--repeats", 0)
        assert len(read(sheet)) == size
    sheet.write_bytes(content)
    with pytest.raises(FolkgraphError, match="choose another name"):
        run(sample_workspace, "rate", "sample", sheet)
    assert sheet.read_bytes() == content


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(size=st.integers(6, 120), seed=st.integers(0, 99))
def test_a_repeat_comes_long_after_its_first_showing(workspace, size, seed):
    subjects = [Subject(str(number), f"claim {number}") for number in range(size)]
    texts = [item.text for item in create_study(workspace, CLAIM_RUBRIC, subjects, seed).items]
    gaps = [place - texts.index(text) for place, text in enumerate(texts) if texts.index(text) != place]
    assert len(gaps) == len(texts) - size > 0
    assert min(gaps) >= size / 3


def test_no_cell_is_a_formula(workspace, tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "#N/A", "a bell\a"]
    study = create_study(workspace, CLAIM_RUBRIC, [Subject(text, text) for text in texts], repeats=0)
    write_sheet(study, tmp_path / "s.csv")
    write_sheet(study, tmp_path / "s.xlsx")
    assert not [row for row in read(tmp_path / "s.csv") if row["text"][0] in "=+-@"]
    cells = openpyxl.load_workbook(tmp_path / "s.xlsx").active["B"][1:]
    assert {cell.data_type for cell in cells} == {"s"}
    assert {cell.value for cell in cells} == {*texts[:-1], "a bell "}
