"""Hook specs, the `Bot` base class, and installed packages."""
