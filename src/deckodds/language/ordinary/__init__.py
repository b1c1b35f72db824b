"""The Python that scripts use beyond a classic model. It is loaded only for a model that needs it."""
