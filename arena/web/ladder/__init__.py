"""This package has the pages that only a ladder serves: the secret ones, and those of finals."""
