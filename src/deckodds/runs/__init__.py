"""From a model's text and parameters to results: one point, or many on all cores."""
