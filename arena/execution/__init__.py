"""This package gets games played. It has the referee, batches, workers and executors."""
