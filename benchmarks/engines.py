"""Price each router's best order of a loop on the matrices of the other two. Needs the osrm and valhalla extras.

python benchmarks/engines.py SCENARIO.toml...
"""

import argparse
import sys

from routeval.network.cache import default_cache
from routeval.network.sources.locate import network_for
from routeval.routing.reference import Reference
from routeval.scenarios.files import load_scenario

ENGINES = ("builtin", "osrm", "valhalla")
TARGET_EXCESS = 0.03


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="+", type=load_scenario, metavar="SCENARIO.toml")
    cache, worst = default_cache(), 0.0
    for scenario in parser.parse_args().scenarios:
        network = network_for(scenario, cache)
        references = [Reference(scenario, network, cache, engine, refresh=True) for engine in ENGINES]
        for reference in references:
            best = reference.orders[0]
            excess = {other.engine: other.price(best.order).excess for other in references if other is not reference}
            worst = max(worst, *excess.values())
            elsewhere = ", ".join(f"{share:.1%} over on {engine}" for engine, share in excess.items())
            engine = f"{reference.engine} {reference.engine_version}"
            print(f"{scenario.id}: {engine}: {best.distance_m / 1000:.1f} km, {elsewhere}")
    return int(worst > TARGET_EXCESS)


if __name__ == "__main__":
    sys.exit(main())
