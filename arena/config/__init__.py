"""This package defines what a config may say, and reads YAML with line numbers."""
