"""This package holds the learnt networks of Heckmeck, and all that is computed from them."""
