"""The odds of a close combat of plain infantry, draws fought again, as icepool finds them.

    python3 icepool_melee.py ATTACKERS DEFENDERS

Prints the chances of `winner` and `level`, and the median time, as JSON.
"""

import json
import statistics
import sys
import time
from functools import cache

import icepool

RUNS = 21
WORST_LEVEL = 4


def solve(attackers: int, defenders: int) -> icepool.Die:
    """A die whose outcomes are (winner, level)."""
    six = icepool.Die({0: 5, 1: 1})

    @cache
    def sixes(figures: int) -> icepool.Die:
        return figures @ six

    @cache
    def fight(attackers: int, defenders: int) -> icepool.Die:
        def after(by_attackers: int, by_defenders: int) -> object:
            attackers_lost, defenders_lost = min(by_defenders, attackers), min(by_attackers, defenders)
            if attackers_lost == attackers:
                return ("none" if defenders_lost == defenders else "defender", WORST_LEVEL)
            if defenders_lost == defenders:
                return ("attacker", WORST_LEVEL)
            if attackers_lost != defenders_lost:
                winner = "attacker" if defenders_lost > attackers_lost else "defender"
                return (winner, min(abs(defenders_lost - attackers_lost), WORST_LEVEL))
            if attackers_lost == 0:
                return icepool.Reroll
            return fight(attackers - attackers_lost, defenders - defenders_lost)

        return icepool.map(after, sixes(attackers), sixes(defenders))

    return fight(attackers, defenders)


def main() -> None:
    attackers, defenders = map(int, sys.argv[1:3])
    times: list[float] = []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = solve(attackers, defenders)
        times.append((time.perf_counter() - start) * 1000)
    answer: dict[str, object] = {"ms": statistics.median(times), "version": icepool.__version__}
    for place, fact in enumerate(["winner", "level"]):
        die = result.marginals[place]
        answer[fact] = {str(outcome): float(die.probability(outcome)) for outcome in die}
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
