name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/premain/corpus
            ~/.cache/premain/tools
          key: ${{ hashFiles('internal/corpus/tables/packages.tsv', '.ci/run') }}
      - run: .ci/run
