"""This package lets an author write a first bot, check it, play against it and replay games."""
