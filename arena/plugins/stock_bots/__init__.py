"""These bots can play any game. Each is offered once for every game that lacks its name."""
