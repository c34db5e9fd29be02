import os
import sys
import tempfile
from pathlib import Path

# The peers inherit this too. Otherwise idle threads would count toward their CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# An installed program has its bytecode at hand, so no command should compile Arena anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

from benchmarks.cluster import cluster
from benchmarks.coaching import luck, tune
from benchmarks.copies import copies
from benchmarks.engines import champion, coach
from benchmarks.fields import fields, imports, load, side_by_side
from benchmarks.grabby_engine import grabby_analyse, grabby_champion
from benchmarks.idle import idle
from benchmarks.intake import intake
from benchmarks.ladder import ladder
from benchmarks.learning import arrays, environments, opponents, pgx, play_game, playouts, training
from benchmarks.networks import network
from benchmarks.other_games import best_response, connect_four
from benchmarks.pacts import pacts
from benchmarks.pages import pages, report
from benchmarks.playoffs import playoff
from benchmarks.rating import rate
from benchmarks.speed import array_bots, isolation, million, pelita, pickomino, workers
from benchmarks.tries import tries

ALL = {
    one.__name__: one
    for one in (
        *(pickomino, array_bots, network, champion, coach, grabby_champion, grabby_analyse),
        *(isolation, fields, load, idle, pelita, workers, side_by_side, imports),
        *(arrays, pgx, environments, opponents, playouts, training, play_game),
        *(luck, tune, playoff, million, rate, cluster, pages, report, copies, pacts),
        *(ladder, tries, intake, connect_four, best_response),
    )
}
if unknown := set(sys.argv[1:]) - set(ALL):
    sys.exit(f"No benchmark is named {unknown.pop()}. Choose from {', '.join(ALL)}.")
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or ALL:
        ALL[name](Path(folder))
