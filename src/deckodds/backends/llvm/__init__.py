"""Turns a program into machine code, through LLVM. Only `jit.py` loads LLVM; the rest writes its text."""
