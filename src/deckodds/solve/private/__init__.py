"""Solves games with private hands. `docs/engine/private.md` has the method."""
