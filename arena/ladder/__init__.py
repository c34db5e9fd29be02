"""A live ladder: uploads, their checks, the changing field, finals, and `arena submit`."""
