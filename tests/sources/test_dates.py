from datetime import datetime

import pytest

from folkgraph.ingest.sources import streams
from folkgraph.schema.errors import FolkgraphError
from tests.sources.reading import scanned

NOON = datetime(2024, 2, 1, 12)


def times(folder, *spellings, **options):
    return scanned(
        folder / "a.tsv", "date\ttext\n" + "".join(f"{each}\tword\n" for each in spellings), **options
    )


def test_every_spelling_gives_the_same_time(tmp_path):
    spellings = (
        *("1706788800", "1706788800.0", "1706788800000", "1706788800000000000", "45323.5"),
        *("2024-02-01T12:00:00Z", "2024-02-01 13:00+01:00", "2024/02/01 12:00", "20240201120000"),
        *("Thu Feb 01 12:00:00 +0000 2024", "Thu, 01 Feb 2024 07:00:00 EST", "February 1, 2024 12:00 PM"),
        *("1-Feb-24 12:00", "01.02.2024 12:00"),
    )
    assert dict(zip(spellings, times(tmp_path, *spellings)["created"], strict=True)) == dict.fromkeys(
        spellings, NOON
    )


@pytest.mark.parametrize(("first", "telling"), [("01/02/2024", "25/02/2024"), ("2/1/24", "2/25/24")])
def test_a_later_date_settles_the_order_of_day_and_month(tmp_path, monkeypatch, first, telling):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 200)
    assert times(tmp_path, *[f"{first} 12:00"] * 20, telling)["created"] == [NOON] * 20 + [
        datetime(2024, 2, 25)
    ]


def test_an_ambiguous_date_is_never_guessed(tmp_path):
    with pytest.raises(
        FolkgraphError, match=r"a\.tsv: the date '01/02/2024' has two readings: pass --date-format"
    ):
        times(tmp_path, "01/02/2024")
    for format, day in {"day-first": (2, 1), "month-first": (1, 2), "%d/%m/%Y": (2, 1)}.items():
        assert times(tmp_path, "01/02/2024", date_format=format)["created"] == [datetime(2024, *day)]


def test_an_unreadable_time_is_reported_and_its_post_kept(tmp_path):
    result = times(tmp_path, "2024-02-01 12:00", "N/A", "", "-1", "yesterday", "12:30")
    assert result["created"] == [NOON] + [None] * 5
    assert [problem.split(": ")[1] for problem in result.report.problems] == ["row 6", "row 7"]
    with pytest.raises(FolkgraphError, match="--date-format, or --time-column none"):
        times(tmp_path, "yesterday")
