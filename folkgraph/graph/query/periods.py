"""Years, months and days, as people name them."""

import re
from datetime import datetime, timedelta

from folkgraph.schema.errors import FolkgraphError


def period(text: str) -> tuple[datetime, datetime]:
    """The start of a year, month or day, and the start of the next.

    >>> [str(time.date()) for time in period("2016-12")]
    ['2016-12-01', '2017-01-01']
    """
    try:
        if not re.fullmatch(r"\d{4}([-/.]\d\d?){0,2}", text.strip()):
            raise ValueError
        match [int(part) for part in re.split("[-/.]", text)]:
            case [year]:
                return datetime(year, 1, 1), datetime(year + 1, 1, 1)
            case [year, month]:
                return datetime(year, month, 1), datetime(year + month // 12, month % 12 + 1, 1)
            case parts:
                start = datetime(parts[0], parts[1], parts[2])
                return start, start + timedelta(days=1)
    except (ValueError, OverflowError):
        raise FolkgraphError(
            f"{text!r} is not a year, month or day such as 2016, 2016-03 or 2016-03-31"
        ) from None
