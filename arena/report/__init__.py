"""This package draws games, and holds the pages that report.html and `arena serve` share."""
