# This measures how strong the bundled bots are. results/championship.md holds its standings.
# The champions were trained on other dice than this seed gives.
seed: 20261225
isolation: none
tournaments:
  - game: heckmeck
    name: heckmeck-ladder
    games: 1400
    bots: [random, threshold, greedy, monte-carlo, optimal-turn, champion]
  - game: heckmeck
    name: heckmeck-2
    games: 20000
    bots: [champion, optimal-turn]
  - game: heckmeck
    name: heckmeck-3
    players: 3
    games: 20000
    bots: [champion, optimal-turn, &second {name: optimal-turn-2, bot: optimal-turn}]
  - game: heckmeck
    name: heckmeck-4
    players: 4
    games: 20000
    bots: [champion, optimal-turn, *second, &third {name: optimal-turn-3, bot: optimal-turn}]
  - game: heckmeck
    name: heckmeck-5
    players: 5
    games: 6000
    bots: [champion, optimal-turn, *second, *third, &fourth {name: optimal-turn-4, bot: optimal-turn}]
  - game: heckmeck
    name: heckmeck-6
    players: 6
    games: 6000
    bots: [champion, optimal-turn, *second, *third, *fourth, &fifth {name: optimal-turn-5, bot: optimal-turn}]
  - game: heckmeck
    name: heckmeck-7
    players: 7
    games: 6000
    bots: [champion, optimal-turn, *second, *third, *fourth, *fifth, {name: optimal-turn-6, bot: optimal-turn}]
  - game: heckmeck
    name: heckmeck-3-first
    players: 3
    games: 6000
    bots: [&first {name: champion, params: {goal: first}}, optimal-turn, *second]
  - game: heckmeck
    name: heckmeck-4-first
    players: 4
    games: 6000
    bots: [*first, optimal-turn, *second, *third]
  - game: heckmeck
    name: heckmeck-2-no-flips
    games: 6000
    rules: {flip_if_empty_handed: false, flip_returned_tile: false}
    bots: [champion, optimal-turn]
  - game: grabby
    name: grabby-2
    games: 2000
    bots: &grabby [random, odds, reader, bluffer, champion]
  - game: grabby
    name: grabby-3
    players: 3
    games: 600
    bots: *grabby
  - game: grabby
    name: grabby-4
    players: 4
    games: 800
    bots: *grabby
  - game: grabby
    name: grabby-5
    players: 5
    games: 2400
    bots: *grabby
  - game: grabby
    name: grabby-6
    players: 6
    games: 2400
    bots: [random, odds, reader, {name: reader-2, bot: reader}, bluffer, champion]
