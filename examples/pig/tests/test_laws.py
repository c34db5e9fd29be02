import pytest
from arena_pig import Pig

import arena.testing


@pytest.mark.parametrize("law", arena.testing.LAWS)
def test_pig_keeps_the_law(law):
    arena.testing.check(Pig, law, examples=10)
