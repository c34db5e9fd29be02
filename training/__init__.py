"""Rebuilds what the bundled champions have learnt: `python -m training`."""
