# This is a hack night: a live ladder, then a league and a knockout, presented as a show.
# docs/finale.md walks through it. Put your entrants' names into hack-night.csv, and run:
#   arena serve hack-night.yaml --host 0.0.0.0
name: hack-night
entrants: hack-night.csv
about: |
  Welcome to the hack night! Change the starter, press **Try**, and **Submit** as often as you like.
  At the end, the best eight of a final league meet in a knockout, on the big screen.

# Without a deadline, the night ends when you press "Play the final".
# deadline: 2030-01-31 21:30 Europe/Berlin

# Nobody but you sees the final's results until you have presented them.
reveal: show
toolbox: solver

tournaments:
  - name: league
    game: heckmeck
    games: 100
    bots: [random, threshold, greedy]
    anchor: {bot: greedy, elo: 1500}

  - name: cup
    game: heckmeck
    games: 20
    knockout: {from: league, top: 8}
    third_place: true
    # These two may qualify too, so that there is a cup however few people come. To keep the cup
    # for your entrants, remove the next line.
    bots: [random, threshold]
