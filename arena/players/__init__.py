"""This package asks a bot for moves, in this process or in a process of its own."""
