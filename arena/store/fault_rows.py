"""This module turns a fault into a row of the table `faults`, and back.

The column `traceback` holds both private texts: the traceback, and then any advice.
"""

from collections.abc import Sequence
from typing import Any

from arena.faults import Fault

_COLUMNS = [name for name in Fault.__struct_fields__ if name != "advice"]
FAULT_COLUMNS = ", ".join(_COLUMNS)
_BEFORE_ADVICE = "\n\x1eAdvice:\n"


def row_of_fault(fault: Fault) -> list[object]:
    """Return the values for FAULT_COLUMNS."""
    text = fault.traceback
    if fault.advice or _BEFORE_ADVICE in text:
        text += _BEFORE_ADVICE + fault.advice.replace("\x1e", " ")
    return [text if name == "traceback" else getattr(fault, name) for name in _COLUMNS]


def fault_of_row(row: Sequence[Any]) -> Fault:
    fields = dict(zip(_COLUMNS, row))
    if _BEFORE_ADVICE in (fields["traceback"] or ""):
        fields["traceback"], fields["advice"] = fields["traceback"].rsplit(_BEFORE_ADVICE, 1)
    return Fault(**fields)
