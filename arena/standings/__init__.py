"""A store or a score sheet as ratings, and their formats."""
