"""Measure the table of docs/accuracy.md, and print it as Markdown. Exits 1 if a goal is missed.

python benchmarks/speed.py CASES MAPS [ROW...]

CASES holds planted/ and judged/, each with answers.jsonl and prompts/. The row `valhalla` needs that extra.
Indexes, tiles and other data made from the maps stay in the cache ($ROUTEVAL_CACHE), so a second run is shorter.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from speed_rows import answers, commands, maps, state, walks
from speed_rows.bench import Bench

from routeval.network.cache import default_cache

ROWS = {
    "valhalla": answers.against_valhalla,
    "slowest": answers.slowest_reply,
    "demo": commands.first_demo,
    "processes": commands.two_processes,
    "open": maps.open_cached,
    "check": commands.warm_check,
    "transcripts": commands.more_transcripts,
    "steps": maps.more_steps,
    "map": maps.larger_map,
    "walk": walks.moves,
}
STATE_ROWS = {"import": state.import_against_valhalla, "state": state.same_answers}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, metavar="CASES")
    parser.add_argument("maps", type=Path, metavar="MAPS", help="a folder of .osm.pbf files")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS | STATE_ROWS)} (default: all)")
    parser.add_argument("--large", type=Path, help="a map of many copies of --town, for the rows import and state")
    parser.add_argument("--town", default="portland.osm.pbf", help="in MAPS (default: %(default)s)")
    parser.add_argument("--transcripts", type=int, default=7_120, help="in the long batch (default: %(default)s)")
    parser.add_argument("--verbose", action="store_true", help="list the slowest answers and each map on stderr")
    args = parser.parse_args()
    rows = ROWS | STATE_ROWS if args.large else ROWS
    if unknown := set(args.rows) - set(rows):
        parser.error(f"no such row, or it needs --large: {', '.join(sorted(unknown))}")
    os.environ["ROUTEVAL_OFFLINE"] = "1"
    missed = False
    print("| measured | ratio | goal | the two sides |\n| --- | --- | --- | --- |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.cases, args.maps, default_cache(), Path(scratch), args.transcripts, args.verbose)
        bench.large, bench.town = args.large, args.maps / args.town
        for name in args.rows or rows:
            for figure in rows[name](bench):
                print(figure, flush=True)
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
