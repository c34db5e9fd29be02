"""Getting games played: matches, the referee, batches, workers and executors."""
