"""This package plays OpenSpiel's games in Arena. Its modules need the extra `openspiel`."""

PREFIX = "openspiel/"
"""Arena's name for one of these games is this prefix, followed by OpenSpiel's."""
