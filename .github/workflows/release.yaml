name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

env:
  VERSION: ${{ github.ref_name }}

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  archives:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # GoReleaser reads the tags.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean --release-notes CHANGELOG.md
        env:
          GITHUB_TOKEN: ${{ github.token }}

  # CONTRIBUTING.md lists the variable and the secrets that this job needs.
  image:
    needs: test
    runs-on: ubuntu-latest
    env:
      REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
    steps:
      - uses: actions/checkout@v5
      - uses: docker/setup-buildx-action@v3
      - name: Log in to the registry
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          : "${REPOSITORY:?set the variable IMAGE_REPOSITORY to HOST/PATH}"
          printenv PASSWORD | docker login --username "$USERNAME" --password-stdin "${REPOSITORY%%/*}"
      - run: >-
          make image ENGINE='docker buildx' IMAGE="$REPOSITORY:$VERSION"
          IMAGE_FLAGS='--platform=linux/amd64,linux/arm64 --push'
