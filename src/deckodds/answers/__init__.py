"""What a run found, as data. `render` shows it, and `results` hands it to users."""
