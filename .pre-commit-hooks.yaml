- id: token-inspector
  name: token budgets
  description: Hold prompts and requests to the token budgets in pyproject.toml.
  entry: token-inspector count --only-budgeted
  language: python
  types: [text]
  require_serial: true # One process loads the model once.
