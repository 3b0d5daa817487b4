"""Link rates, such as 4xNDR."""

import re
from functools import cache

# Nominal Gb/s per lane. FDR10 is a little faster than QDR, by its encoding.
_LANES = {"SDR": 2.5, "DDR": 5, "QDR": 10, "FDR10": 10.3, "FDR": 14, "EDR": 25, "HDR": 50, "NDR": 100, "XDR": 200}


@cache
def gigabits(rate: str) -> float | None:
    """None for a rate that is not known."""
    match = re.fullmatch(r"(\d{1,2})x(\w+)", rate)
    return int(match[1]) * _LANES[match[2]] if match and match[2] in _LANES else None
