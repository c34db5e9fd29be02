"""Making a bot better: comparing it, pricing its moves, and tuning its params."""
