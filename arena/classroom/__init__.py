"""A class: its entrants' grades, history and feedback, and likely copies."""
