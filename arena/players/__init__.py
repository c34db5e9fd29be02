"""Asking a bot for moves: in this process, or in its own behind a protocol."""
