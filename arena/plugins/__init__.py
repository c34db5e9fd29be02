"""Hook specs, the `Bot` base class, and finding and importing plugins."""
