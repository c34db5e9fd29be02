"""This package gives a class's entrants grades and feedback, and looks for likely copies."""
