"""Programs that answer the same questions with other tools."""
