"""From a config to games: config, schedule, batches, executor."""
