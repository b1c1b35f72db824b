"""Speed and memory, measured side by side with the targets. `make bench` runs them all."""
