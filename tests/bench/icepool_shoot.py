"""The odds of twenty shots through hit, wound, save and damage, as icepool finds them.

The figures are those that `odds.rs` gives the table `shoot` of `tests/suite/custom/rules/steps.ron`.
Prints the chances of `hits`, `wounded`, `saved` and `lost`, and the median time, as JSON.
"""

import json
import statistics
import time

import icepool

RUNS = 21
SHOTS, HIT_ON, WOUND_ON, SAVE_ON = 20, 3, 3, 5
STRENGTH, WOUNDS, HARM = 30, 3, 2


def successes(needed: int) -> icepool.Die:
    return icepool.d6.map(lambda face: int(face >= needed))


def lost_to(unsaved: int) -> int:
    """Damage goes to one model at a time, and the excess is lost."""
    left = STRENGTH
    for _ in range(unsaved):
        left = max(0, left - min(HARM, (left - 1) % WOUNDS + 1))
    return STRENGTH - left


def solve() -> dict[str, icepool.Die]:
    hits = SHOTS @ successes(HIT_ON)
    wounded = hits @ successes(WOUND_ON)
    save = successes(SAVE_ON)
    return {"hits": hits, "wounded": wounded, "saved": wounded @ save, "lost": (wounded @ (1 - save)).map(lost_to)}


def main() -> None:
    times: list[float] = []
    for _ in range(RUNS):
        start = time.perf_counter()
        dice = solve()
        times.append((time.perf_counter() - start) * 1000)
    answer: dict[str, object] = {"ms": statistics.median(times), "version": icepool.__version__}
    for fact, die in dice.items():
        answer[fact] = {str(outcome): float(die.probability(outcome)) for outcome in die}
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
