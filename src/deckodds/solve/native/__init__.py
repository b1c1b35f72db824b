"""Counts a large program in native code: every state is listed once, in a graph that is then solved."""
