import subprocess
import sys

SCRIPT = """
import gc
from deckodds import Model
from deckodds.backends.llvm import jit

cycle, compiled = [], jit.compiled
jit.compiled = lambda kernel: cycle.append(compiled(kernel)) or cycle[-1]
Model('ask("q", roll(6))').run(method="simulate", trials=10)
cycle.append(cycle)
del cycle
jit._compile.cache_clear()
gc.collect()
"""


def test_machine_code_that_is_caught_in_a_cycle_is_freed_without_a_crash():
    assert subprocess.run([sys.executable, "-c", SCRIPT], check=False).returncode == 0
