"""`arena serve`: a run's pages, games against its bots, and a ladder."""
