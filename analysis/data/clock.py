"""Times of day and durations, alone or after a date."""

import re

import numpy as np

from analysis.arrays import Floats
from analysis.data.shapes import Characters, whole_field

CLOCK = (
    r"(?P<hour>\d{1,4}):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:[.,](?P<fraction>\d{1,9}))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
SECONDS_IN = {"hours": 3600, "minutes": 60}


def clock_seconds(characters: Characters, match: re.Match[str]) -> Floats:
    """Seconds since midnight for cells whose shape matched `CLOCK`; NaN where there is no such time."""
    hour, minute, second, fraction = (
        whole_field(characters, match, group) for group in ("hour", "minute", "second", "fraction")
    )
    valid = (minute < 60) & (second <= 60)
    if match["half"]:
        valid &= hour <= 12
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    fraction *= (1 if match["second"] else 60) / 10 ** len(match["fraction"] or "")
    return np.where(valid, 3600 * hour + 60 * minute + second + fraction, np.nan)


def clock_text(seconds: float, in_minutes: bool) -> str:
    """As 1:01:10, or as 61:10.0, whose fraction tells any reader that it is minutes."""
    minutes, rest = divmod(round(abs(seconds), 9), 60)
    leading = f"{minutes:.0f}" if in_minutes else f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
    whole, fraction = f"{rest:012.9f}".rstrip("0").split(".")
    return f"{'-' * (seconds < 0)}{leading}:{whole}" + f".{fraction or 0}" * bool(fraction or in_minutes)
