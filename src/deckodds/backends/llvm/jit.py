"""Compiles a kernel's text for this processor. Any thread may call it."""

from __future__ import annotations

import ctypes
import sys
import threading
import weakref
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from deckodds.advice import EXACT, Phrase
from deckodds.backends.llvm.kernel import Kernel
from deckodds.errors import LimitError

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
_compiling = threading.Lock()

# The text is already folded, inlined and hoisted. LLVM's usual pipeline takes three times as long to no better end.
_TIDY = ("sroa", "aggressive_dce", "simplify_cfg")
_IMPROVE = ("instruction_combine", "loop_rotate", "simplify_cfg")


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Function:
    """The machine code is freed with this object."""

    call: Any
    """Runs without Python's global lock."""


def compiled(kernel: Kernel) -> Function:
    with _compiling:  # threads that want one kernel then compile it once
        return _compile(kernel.text, kernel.hasty)


@lru_cache(maxsize=16)
def _compile(text: str, hasty: bool) -> Function:
    """LLVM crashes if a context is freed before its module, so that order is never left to Python's collector."""
    llvm, machine = _machine(hasty)
    context = llvm.create_context()
    module = llvm.parse_assembly(text, context)
    try:
        engine = _engine(llvm, module, machine, hasty)
        if not (address := engine.get_function_address("play")):
            raise _unavailable("LLVM gave no machine code")
    except BaseException:
        for part in (module, machine, context):  # LLVM may have freed some of these already
            part.detach()
        raise
    function = Function(_SIGNATURE(address))
    weakref.finalize(function, _free, engine, context).atexit = False
    return function


def _free(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


def _engine(llvm: Any, module: Any, machine: Any, hasty: bool) -> Any:
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    for name in _TIDY if hasty else _TIDY + _IMPROVE:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1)))
    try:
        engine = llvm.create_mcjit_compiler(module, machine)
    except RuntimeError as error:
        raise _unavailable(error) from error
    engine.finalize_object()
    return engine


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
        raise _unavailable(error) from error


def _unavailable(cause: object) -> LimitError:
    return LimitError(
        f"native code cannot be made on this machine, so nothing can be simulated: {cause}",
        hint=Phrase("check that llvmlite is installed and may create executable memory, or use ", EXACT),
        code="no native code",
    )
