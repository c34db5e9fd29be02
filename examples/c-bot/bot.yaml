game: heckmeck
build: [gcc, -O2, -o, bot, bot.c]
command: [./bot]
description: Keep the highest face, and stop once that earns a tile. In C.
