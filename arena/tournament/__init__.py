"""This package decides which games a config asks for, and has those played that a run lacks."""
