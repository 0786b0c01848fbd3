repos:
  - repo: local
    hooks:
      - id: compiles
        name: compiles
        entry: python -m py_compile
        language: system
        types: [python]
