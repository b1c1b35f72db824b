"""Compares the oracle, the exact engine and the simulator on many generated models: `python -m tests.soak`."""

import argparse
import faulthandler
import os
import signal
import sys
import time
import traceback
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests import generate
from tests.generate.compare import Disagreement, check
from tests.generate.engines import ALL_OFF, GRAPHS, ways
from tests.generate.shrink import shrink
from tests.oracle import NoOpinion

BATCH = 25
PATIENCE = 15
"""The seconds of CPU that one model may take."""


def _give_up(_, frame):
    if any(Path(caller.filename).parent.name == "oracle" for caller in traceback.extract_stack(frame)):
        raise NoOpinion("the oracle is too slow for this model")
    raise Disagreement("too slow")


def check_patiently(*arguments, **options):
    """As `check`, but a hang is a failure, on systems that have the timer."""
    if not hasattr(signal, "setitimer"):
        return check(*arguments, **options)
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE, PATIENCE)
    try:
        return check(*arguments, **options)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def run_batch(seeds, family, simulate, graphs):
    warnings.simplefilter("ignore", SyntaxWarning)
    faulthandler.enable()
    tally, failures = Counter(), []
    for seed in seeds:
        text = generate.model(seed, family)
        its_ways = ways(seed, native=simulate and seed % 4 == 0) | (GRAPHS if seed % 4 == 1 or graphs else {})
        if failure := check_patiently(text, its_ways, simulate=simulate, plain=True, tally=tally):
            failures.append((failure.kind, seed, text))
    return tally, failures


def save(kind, seed, text, folder):
    """Shrinks a failing model, and writes it with what went wrong."""
    named = {name: way for name, way in (ways(native=True) | GRAPHS).items() if kind.startswith(f"{name}:")}
    failure_of = partial(
        check_patiently, ways=ALL_OFF | named, simulate=kind.startswith("simulation"), plain=kind.startswith("plain")
    )
    small = text if kind == "too slow" else shrink(text, lambda text: getattr(failure_of(text), "kind", None) == kind)
    notes = f"{kind}\n{getattr(failure_of(small), 'detail', 'It did not fail again.')}"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{seed}.odds"
    path.write_text(small + "".join(f"# {line}\n" for line in notes.splitlines()), encoding="utf-8")
    return path


def arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--models", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0, help="the first model's seed; the others follow it")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--no-simulate", action="store_true")
    parser.add_argument("--graphs", action="store_true", help="the native solver on every model, not one in four")
    parser.add_argument("--family", choices=generate.FAMILIES, help="only this kind of model")
    parser.add_argument("--save", type=Path, default=Path("build/soak"), help="the folder for failing models")
    parser.add_argument("--shrink", type=int, default=3, metavar="N", help="how many failures of each kind to save")
    return parser.parse_args()


def main():
    options = arguments()
    warnings.simplefilter("ignore", SyntaxWarning)
    started = time.monotonic()
    seeds = range(options.seed, options.seed + options.models)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    tally, failures = Counter(), defaultdict(list)
    run = partial(run_batch, family=options.family, simulate=not options.no_simulate, graphs=options.graphs)
    with ProcessPoolExecutor(options.jobs) as pool:
        for counts, found in pool.map(run, batches):
            tally += counts
            for kind, seed, text in found:
                failures[kind].append((seed, text))
                print(f"seed {seed}: {kind}", flush=True)
            if sys.stderr.isatty():
                print(f"\r{tally['models']:,} models", end="\r", file=sys.stderr)
    for what, count in sorted(tally.items()):
        print(f"{count:9,}  {what}")
    print(f"{sum(map(len, failures.values())):9,}  failures, in {time.monotonic() - started:.0f} s", flush=True)
    for kind, models in failures.items():
        print(f"{len(models):9,}  {kind}: seeds {', '.join(str(seed) for seed, _ in models[:8])}", flush=True)
        for seed, text in sorted(models, key=lambda model: len(model[1]))[: options.shrink]:
            print(f"{'':11}{save(kind, seed, text, options.save)}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
