"""This package holds the hook specs and the `Bot` base class, and finds installed plugins."""
