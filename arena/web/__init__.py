"""This package answers HTTP requests for a run's pages, games against its bots, and a ladder."""
