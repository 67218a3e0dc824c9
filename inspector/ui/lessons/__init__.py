"""The views of the Learn page. Each takes a model, a key for its state, and its example."""
