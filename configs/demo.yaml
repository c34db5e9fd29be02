# This demo plays both games, between two players and at larger tables.
seed: 1
tournaments:
  - game: heckmeck
    name: heckmeck-duels
    games: 200
    bots:
      - random
      - greedy
      - threshold
      - {name: bold, bot: threshold, params: {stop_at: 27}}
      - optimal-turn
      - champion
  - game: heckmeck
    name: heckmeck-fours
    players: 4
    games: 100
    bots: [random, greedy, threshold, optimal-turn, champion]
  - game: grabby
    name: grabby-duels
    games: 200
    bots: [random, odds, reader, bluffer, champion]
  - game: grabby
    name: grabby-threes
    players: 3
    games: 120
    bots: [random, odds, reader, bluffer, champion]
