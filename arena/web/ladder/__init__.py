"""A run that entrants submit to themselves."""
