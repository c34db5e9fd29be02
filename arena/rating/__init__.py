"""This package computes Elo ratings, their intervals and sequential tests from plain numbers."""
