"""Standings, and showing them: terminal, JSON, CSV, Markdown and HTML."""
