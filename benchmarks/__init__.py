"""This package measures speed and memory as ratios. Run `python -m benchmarks [NAME...]`."""
