"""Runs a model as Python, for whatever the compiler does not take.

`allowed`, `review` and `engine` work in the caller's process. The rest runs in a confined one, which `confined` starts.
"""
