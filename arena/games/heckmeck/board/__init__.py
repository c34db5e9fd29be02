"""This package shows Heckmeck to people, in drawings and in words."""
