"""Coverage-guided fuzzing of every target, in one process.

    python -m fuzz WORK [--seeds FOLDER ...] [--seconds N]

WORK keeps the corpus between runs. The first input to fail at each place is saved in WORK/finds,
and the run goes on.
"""

import argparse
import signal
import sys
import traceback
from collections import Counter
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["referee"]):
    from fuzz import mutations, seeds
    from fuzz.targets import TARGETS, joined, parted
    from referee.errors import RefereeError
    from referee.rules.registry import load_rules

    load_rules(suite=False)
    for reader in ("markdown", "plain", "word"):
        import_module(f"referee.manuscript.{reader}")

# Of processor time. Instrumented, the reader needs about half of this to give up on a runaway.
SLOW_SECONDS = 20
WORDS = seeds.words()


def _too_slow(*_: object) -> None:
    raise TimeoutError(f"over {SLOW_SECONDS} s")


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    chance, (name, text) = Random(seed), parted(data)
    if name == "word" and chance.random() < 0.9:
        text = mutations.with_other_tree(text, chance, WORDS)
    elif chance.random() < 0.5:
        text = mutations.with_word(text, chance, WORDS)
    else:
        return data[:1] + atheris.Mutate(data[1:], longest - 1)
    return joined(name, text)[:longest]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seeds", type=Path, nargs="*", default=[])
    parser.add_argument("--seconds", type=int, default=3600)
    options = parser.parse_args()
    corpus, finds, runs = options.work / "corpus", options.work / "finds", Counter[str]()
    for folder in (corpus, finds):
        folder.mkdir(parents=True, exist_ok=True)
    for name, text in seeds.seeds(options.seeds):
        data = joined(name, text)
        (corpus / sha256(data).hexdigest()).write_bytes(data)

    def run(data: bytes) -> None:
        name, text = parted(data)
        runs[name] += 1
        if runs.total() % 10_000 == 0:
            print("inputs:", dict(runs), file=sys.stderr)
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            TARGETS[name](text)
        except RefereeError:
            pass
        except Exception as error:  # noqa: BLE001 (any other exception is what we are looking for)
            frames = traceback.extract_tb(error.__traceback__)
            last = [f for f in frames if "site-packages" not in f.filename][-1]
            find = finds / f"{name}-{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
            if not find.exists():
                find.write_bytes(text.encode())
                print(f"FIND {find.name}: {error!s:.200}", file=sys.stderr)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, _too_slow)
    flags = {
        "max_total_time": options.seconds,
        "max_len": 2 * seeds.LONGEST,
        "artifact_prefix": f"{finds}/",
        "print_final_stats": 1,
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, run, custom_mutator=mutate)
    atheris.Fuzz()


main()
