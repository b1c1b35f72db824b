"""Where a play stops, and what a state holds there. Every solver shares this."""
