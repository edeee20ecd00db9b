# pre-commit builds this hook's wheel from the clone, which needs Rust once.
- id: tots
  name: tots
  description: Holds texts to the classes or scores that tots.toml, or --expect, asks for.
  entry: tots classify
  # It keeps a file's name from being read as a flag. Keep it last in args of your own.
  args: [--]
  language: python
  types_or: [markdown]
  require_serial: true

# This one needs no Rust: it runs the tots that is installed, from a wheel or otherwise.
- id: tots-system
  name: tots
  description: The same, with the tots that is on the path.
  entry: tots classify
  args: [--]
  language: system
  types_or: [markdown]
  require_serial: true
