name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # What the README promises to a user who has only Go and make.
  readme:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make demo
      - run: make test

  # Every test with its real program, the race detector, the linters and the API check.
  full:
    runs-on: ubuntu-latest
    container:
      image: golang:1.26-bookworm
      options: --privileged # The test of the image runs buildah.
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The API check reads the last release's commit.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
