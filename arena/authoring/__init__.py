"""Tools for one author and one bot: scaffolds, checks, play by hand, replays."""
