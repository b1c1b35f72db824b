"""Compiles a kernel's text for this processor. Any thread may call it."""

import ctypes
import sys
import threading
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal

from deckodds.advice import EXACT, Phrase
from deckodds.backends.llvm.kernel import Kernel
from deckodds.errors import LimitError

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
Effort = Literal["hasty", "light", "full"]
_LEVELS = {"hasty": 0, "light": 1, "full": 2}
_compiling = threading.Lock()
_LONG = 300_000
"""A longer text is compiled in another process, because LLVM cannot be interrupted."""

# The text is already folded, inlined and hoisted. LLVM's usual pipeline takes three times as long to no better end.
_TIDY = ("sroa", "aggressive_dce", "simplify_cfg")
_IMPROVE = ("instruction_combine", "loop_rotate", "simplify_cfg")


@dataclass(frozen=True, slots=True)
class Function:
    call: Any
    """Runs without Python's global lock."""
    engine: Any
    """Holds the machine code."""


def compiled(kernel: Kernel) -> Function:
    with _compiling:  # threads that want one kernel then compile it once
        return _compile(kernel.text, "hasty" if kernel.hasty else "light")


def improved(text: str) -> Function:
    with _compiling:
        return _compile(text, "light")


def optimised(text: str) -> Function:
    """For a text that leaves all folding and hoisting to LLVM."""
    with _compiling:
        return _compile(text, "full")


@lru_cache(maxsize=16)
def _compile(text: str, effort: Effort) -> Function:
    llvm, machine = _machine(effort)
    if len(text) > _LONG * (2 if effort == "full" else 1):
        from deckodds.workers import killably

        code = killably(partial(_object_code, text, effort))
    else:
        code = _object_code(text, effort)
    module = llvm.parse_assembly("")
    try:
        engine = llvm.create_mcjit_compiler(module, machine)
    except RuntimeError as error:
        for part in (module, machine):  # LLVM may have freed these already
            part.detach()
        raise _unavailable(error) from error
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    if not (address := engine.get_function_address("play")):
        raise _unavailable("LLVM gave no machine code")
    return Function(_SIGNATURE(address), engine)


def _object_code(text: str, effort: Effort) -> bytes:
    """LLVM crashes if a context is freed before its module, so that order is never left to Python's collector."""
    llvm, machine = _machine(effort)
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=1)
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.loop_vectorization = False  # Lists here are short.
        builder = llvm.create_pass_builder(machine, tuning)
        passes = builder.getModulePassManager() if effort == "full" else llvm.create_new_module_pass_manager()
        for name in {"hasty": _TIDY, "light": _TIDY + _IMPROVE, "full": ()}[effort]:
            getattr(passes, f"add_{name}_pass")()
        passes.run(module, builder)
        return bytes(machine.emit_object(module))


def _machine(effort: Effort) -> tuple[Any, Any]:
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
        return llvm, target.create_target_machine(cpu, features, opt=_LEVELS[effort], jit=True)
    except (ImportError, OSError, RuntimeError) as error:
        raise _unavailable(error) from error


def _unavailable(cause: object) -> LimitError:
    return LimitError(
        f"native code cannot be made on this machine, so nothing can be simulated: {cause}",
        hint=Phrase("check that llvmlite is installed and may create executable memory, or use ", EXACT),
        code="no native code",
    )
