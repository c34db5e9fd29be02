"""The release number, which a coordinator and its cluster must share."""

__version__ = "1.0.0"
