name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked -- --include-ignored
      - run: cargo run --locked -- . --report reports/cases.html --report reports/cases.xml
      - run: cargo run --locked -- verify --report reports/verify.xml
      - run: cargo run --locked -- verify --mutants --reference examples/right/solution.py
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: reports/
