"""The pages, which the one-file report and `arena serve` share; and games as drawings."""
