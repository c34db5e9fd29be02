game: heckmeck
command: [node, bot.js]
description: Keep the highest face, and stop at the first tile. In JavaScript.
