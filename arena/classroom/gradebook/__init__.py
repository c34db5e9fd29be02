"""This package writes the points in the form that the roster's course system imports."""
