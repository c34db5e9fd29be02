"""This package rebuilds what the bundled champions have learnt. Run `python -m training`."""
