"""Results from elsewhere, in the layouts that people keep them in."""
