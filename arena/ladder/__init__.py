"""This package has a ladder's uploads, checks, games and finals, and `arena submit`."""
