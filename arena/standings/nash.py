"""This module adds Nash averaging to standings, from their head-to-head tables."""

import numpy as np

from arena.rating.nash import equilibrium
from arena.rating.sequential import share_of
from arena.standings.lines import Nash, Standing, Standings, TournamentStandings
from arena.text import count

_MEANING = (
    "Nash weight is a bot's part in the most even mixture of these bots that none of them beats. "
    "Nash score is its share of games ahead against that mixture, which is at most 50%."
)


def _add_to_group(table: TournamentStandings, lines: list[Standing]) -> int:
    """Return how many pairs never met. Their shares are those that the ratings expect."""
    shares = np.array(
        [[table.head_to_head[a.bot].get(b.bot, np.nan) for b in lines] for a in lines]
    )
    np.fill_diagonal(shares, 0.5)
    unmet = np.argwhere(np.isnan(shares)).tolist()
    for a, b in unmet:
        shares[a, b] = share_of((lines[a].elo or 0) - (lines[b].elo or 0))
    weights = equilibrium(shares)
    for line, weight, score in zip(lines, weights.tolist(), (shares @ weights).tolist()):
        line.nash = Nash(round(weight, 4), round(score, 4))
    return len(unmet) // 2


def add_nash(standings: Standings) -> None:
    """Give `nash` to each line of a head-to-head table. A knockout has too few pairs for that."""
    for table in standings.tournaments:
        lines = [line for line in table.standings if line.bot in table.head_to_head]
        if table.bracket is not None or not lines:
            continue
        groups = dict.fromkeys(line.group for line in lines)
        unmet = sum(
            _add_to_group(table, [x for x in lines if x.group == group]) for group in groups
        )
        table.notes.append(_MEANING)
        if unmet:
            table.notes.append(f"For {count(unmet, 'pair')} that never met, Elo stands in.")
