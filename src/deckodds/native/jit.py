"""Compiles a kernel's text for this processor. Any thread may call it."""

from __future__ import annotations

import ctypes
import sys
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from deckodds.errors import LimitError
from deckodds.native.kernel import Kernel

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
_compiling = threading.Lock()

# The text is already folded, inlined and hoisted. LLVM's usual pipeline takes three times as long to no better end.
_TIDY = ("sroa", "aggressive_dce", "simplify_cfg")
_IMPROVE = ("instruction_combine", "loop_rotate", "simplify_cfg")


@dataclass(frozen=True, slots=True)
class Function:
    call: Any
    """Runs without Python's global lock."""
    engine: object
    """Owns the machine code."""


def compiled(kernel: Kernel) -> Function:
    with _compiling:  # threads that want one kernel then compile it once
        return _compile(kernel.text, kernel.hasty)


@lru_cache(maxsize=16)
def _compile(text: str, hasty: bool) -> Function:
    llvm, machine = _machine(hasty)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    for name in _TIDY if hasty else _TIDY + _IMPROVE:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1)))
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return Function(_SIGNATURE(engine.get_function_address("play")), engine)


def _machine(hasty: bool) -> tuple[Any, Any]:
    """LLVM, and a description of this processor that the caller may keep."""
    try:
        if sys.byteorder != "little" or sys.maxsize < 2**32:
            raise OSError("it needs a 64-bit, little-endian processor")
        import llvmlite.binding as llvm  # type: ignore[import-untyped,unused-ignore]

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        llvm.check_jit_execution()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        try:
            cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            cpu = features = ""
        return llvm, target.create_target_machine(cpu, features, opt=0 if hasty else 1, jit=True)
    except (ImportError, OSError, RuntimeError) as error:
        raise NoNativeCode(
            f"native code cannot be made on this machine, so nothing can be simulated: {error}",
            hint="check that llvmlite is installed and may create executable memory, or use --method exact",
        ) from error


class NoNativeCode(LimitError):
    """LLVM is missing, or may not run what it compiles."""
