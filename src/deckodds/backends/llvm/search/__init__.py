"""Plays a model whose players search. `docs/engine/search.md` has the method."""
