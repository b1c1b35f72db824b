"""Plays a plain model in native code, by giving each of its values a type.

It draws the same random numbers as `plain`, in the same order, so both make the very same plays. It reports no errors:
where a play does anything out of the ordinary, the plain engine plays that block again.
"""
