"""This package shows Grabby to people, in drawings and in words."""
