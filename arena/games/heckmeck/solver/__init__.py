"""This package solves one turn of Heckmeck exactly, for any values of its endings."""
