"""Card-game odds: counted exactly, simulated natively, solved for best play."""
