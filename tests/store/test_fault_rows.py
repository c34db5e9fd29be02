import pytest

from arena.faults import Fault
from arena.store.fault_rows import fault_of_row, row_of_fault


@pytest.mark.parametrize("traceback", ["", "in move", "it printed\n\x1eAdvice:\nthis"])
@pytest.mark.parametrize("advice", ["", "Write:\n\n\treturn move"])
def test_a_fault_comes_back_from_its_row(traceback, advice):
    fault = Fault("crash", "exited", "bot.py", 3, traceback=traceback, advice=advice)
    assert fault_of_row(row_of_fault(fault)) == fault
