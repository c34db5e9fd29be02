"""This package reads results from outside Arena, in the layouts that people keep them in."""
