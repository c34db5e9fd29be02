"""This package works out who plays: the roster, the catalog of bots, and a tournament's field."""
