"""This package turns what an entrant handed in into bots that can be asked for moves."""
