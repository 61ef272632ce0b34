"""Looks for inputs whose time grows faster than their length.

    python -m fuzz.growth WORK [--seconds N]

It repeats a slice of an input from WORK/corpus, or a known word, and times two lengths.
"""

import argparse
import signal
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from fuzz import seeds
from fuzz.targets import TARGETS, parted
from referee.errors import RefereeError

SHORT, LONG = 10_000, 60_000  # characters
WORST_GROWTH = 2.5 * LONG / SHORT
NOTICEABLE_SECONDS = 0.4
HOPELESS_SECONDS = 4


def _give_up(*_: object) -> None:
    raise TimeoutError


def seconds(target: str, text: str) -> float:
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, HOPELESS_SECONDS)
    try:
        with suppress(TimeoutError):
            TARGETS[target](text)
    except RefereeError:
        return 0  # A limit stopped it in time.
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _give_up)
    inputs = [parted(path.read_bytes()) for path in (options.work / "corpus").iterdir()]
    chance, words, tried = Random(), seeds.words(), 0
    while time.process_time() < options.seconds:
        target, text = chance.choice(inputs)
        at = chance.randint(0, len(text))
        unit = text[at : at + chance.choice((1, 2, 3, 5, 9, 20, 60))]
        if not unit or chance.random() < 0.3:
            unit = chance.choice(words)
        short, long = (text[:at] + unit * (n // len(unit)) + text[at:] for n in (SHORT, LONG))
        tried += 1
        if (taken := seconds(target, long)) > NOTICEABLE_SECONDS and (
            taken >= HOPELESS_SECONDS or taken > WORST_GROWTH * seconds(target, short)
        ):
            find = options.work / "finds" / f"{target}-slow-{chance.randrange(10**6)}"
            find.write_bytes(long.encode())
            print(f"FIND {find.name}: {taken:.1f} s for {unit!r} after {text[:at][-20:]!r}")
    print(f"{tried} inputs")


if __name__ == "__main__":
    main()
