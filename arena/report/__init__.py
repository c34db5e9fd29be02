"""The HTML report, and games as drawings."""
