"""From what an entrant handed in to bots that can be asked for moves."""
