name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu's chromium is a snap. Privileged, because bubblewrap needs namespaces.
    container:
      image: python:3.11-bookworm
      options: --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The tests compare the Python names with those of the released commit.
      - uses: mamba-org/setup-micromamba@v2  # For Ollama.
      - run: bash .ci/run
