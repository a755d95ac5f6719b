"""Times, however they are spelt. macros.sql reads what machines write; dateutil reads what people type."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from folkgraph.schema.errors import FolkgraphError

ORDERS = ("day-first", "month-first")

_SLASHED = re.compile(r"(?:[a-z]+,? )?(\d\d?)[/-](\d\d?)[/-]\d\d", re.IGNORECASE)
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\. ?\d\d")
_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2} | {
    f"{zone}{season}T": hours + (season == "D")
    for zone, hours in {"E": -5, "C": -6, "M": -7, "P": -8}.items()
    for season in "SD"
}


class Dates:
    """Reads the times of one file.

    01/02/2024 has two readings. Unless the user has chosen, the first such date has all the file's `times`
    searched for one that allows only one, such as 25/02/2024.
    """

    def __init__(self, format: str | None, times: Callable[[], Iterable[str]]) -> None:
        if format and format not in ORDERS and "%" not in format:
            raise FolkgraphError("--date-format is day-first, month-first, or a pattern such as %d/%m/%Y")
        self.pattern = None if format in ORDERS else format
        self.order = format if format in ORDERS else None
        self._times = times

    def read(self, text: str) -> datetime | None:
        text = text.strip()
        if self.pattern:
            try:
                return _utc(datetime.strptime(text, self.pattern))
            except (ValueError, OverflowError, re.error):
                return None
        if (slashed := _SLASHED.match(text)) and int(slashed[1]) != int(slashed[2]):
            self.order = self.order or self._decided(text)
            if self.order not in _orders(text):
                return None
        return _typed(text, day_first=bool(_DOTTED.match(text) or (slashed and self.order == "day-first")))

    def _decided(self, ambiguous: str) -> str:
        for text in self._times():
            if len(orders := _orders(text.strip())) == 1:
                return orders[0]
        raise FolkgraphError(
            f"the date {ambiguous!r} has two readings: pass --date-format day-first or month-first"
        )


def _orders(text: str) -> list[str]:
    slashed = _SLASHED.match(text)
    months = (slashed[2], slashed[1]) if slashed else ()
    return [order for order, month in zip(ORDERS, months, strict=False) if int(month) <= 12]


@lru_cache(maxsize=4096)
def _typed(text: str, *, day_first: bool) -> datetime | None:
    if _SERIAL.fullmatch(text):  # a spreadsheet counts days
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    try:
        time = parser.parse(text[:80], default=datetime(1, 1, 1), dayfirst=day_first, tzinfos=_offset)
        return _utc(time) if 1900 <= time.year < 2200 else None
    except (ValueError, ArithmeticError, KeyError):
        return None


def _offset(zone: str | None, seconds: int | None) -> int | None:
    return seconds if seconds is not None or zone is None else _HOURS[zone] * 3600


def _utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
