"""This package helps to make a bot better: it compares it, prices its moves and tunes it."""
