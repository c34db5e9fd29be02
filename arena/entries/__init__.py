"""Who plays: the catalog of bots, and a tournament's field."""
