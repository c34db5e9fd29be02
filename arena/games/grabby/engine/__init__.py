"""This package holds the learnt strategies of Grabby, and all that is computed from them."""
