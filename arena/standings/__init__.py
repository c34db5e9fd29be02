"""This package turns a store or a score sheet into standings, and formats them."""
