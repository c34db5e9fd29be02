"""This package removes a person from a run. `ladder/forget.py` applies it to a whole folder."""
