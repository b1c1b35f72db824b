"""What best play does: each decision in the model's own names, and charts that group them."""
