"""This package tells an author what to write instead of the line that went wrong."""
