"""Bots in processes of their own: starting, confining, talking to and limiting them."""
