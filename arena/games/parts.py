"""This module lays out the named parts of an observation."""

from collections.abc import Mapping
from itertools import accumulate, pairwise


def end_to_end(widths: Mapping[str, int]) -> dict[str, slice]:
    """Return the slice of each part, if parts of these widths follow each other."""
    bounds = pairwise(accumulate(widths.values(), initial=0))
    return {name: slice(start, stop) for name, (start, stop) in zip(widths, bounds)}
