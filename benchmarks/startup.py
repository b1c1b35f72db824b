"""What a whole command costs, and how much a sweep gains from every core."""

import compileall
import statistics
import subprocess
import sys
import time

import deckodds
from deckodds import Model
from deckodds.runs.points import cores

ROUNDS = 15


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def whole_process() -> None:
    compileall.compile_dir(deckodds.__path__[0], quiet=1)  # As installing does, and has done for NumPy.
    ours, numpy = ("-m", "deckodds", "run", "example:same_hand"), ("-c", "import numpy")
    rounds = [(seconds(*ours), seconds(*numpy)) for _ in range(ROUNDS + 1)][1:]
    our_time, numpy_time = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = our_time / numpy_time
    print(f"deckodds run example:same_hand {our_time:.3f} s, import numpy {numpy_time:.3f} s (medians of {ROUNDS})")
    print(f"  {ratio:.2f} times as long; target at most 2: {'met' if ratio <= 2 else 'NOT MET'}")


def sweep() -> None:
    model, values = Model.example("combo_by_turn"), {"lands": [*range(20, 50)] * 7}
    model.run()
    times = []
    for jobs in (1, cores()):
        start = time.perf_counter()
        model.sweep(values, jobs=jobs)
        times.append(time.perf_counter() - start)
    gain, target = times[0] / times[1], 0.75 * min(cores(), 2)
    print(f"210 exact points of combo_by_turn: {times[0]:.2f} s on one core, {times[1]:.2f} s on {cores()}")
    print(f"  {gain:.2f} times as fast; target at least {target:g}: {'met' if gain >= target else 'NOT MET'}")


def main() -> None:
    whole_process()
    sweep()


if __name__ == "__main__":
    main()
