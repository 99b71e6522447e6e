# Copy this file to .github/workflows, and review.sh to the root of your repository.
name: chart upgrade

on:
  pull_request:
    paths: ["chart/**", inlay.yaml, deploy/release.yaml]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {path: new, persist-credentials: false}
      - uses: actions/checkout@v5
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false

      # Set these two variables to a repository that holds Inlay, and to a commit of it.
      - uses: actions/checkout@v5
        with:
          path: inlay
          repository: ${{ vars.INLAY_REPOSITORY }}
          ref: ${{ vars.INLAY_COMMIT }}
          persist-credentials: false
      - uses: actions/setup-go@v6
        with: {go-version-file: inlay/go.mod, cache-dependency-path: inlay/go.sum}
      - uses: azure/setup-helm@v4
        with: {version: v4.2.0}
      - run: go install -C inlay . && inlay install helm

      # The report goes to the summary alone. In the log, a chart's text could pass for a workflow command.
      # Leave out the last argument if you commit no export.
      - name: Review the upgrade (see the job's summary)
        working-directory: new
        run: ./review.sh inlay.yaml ../old/chart ./chart deploy/release.yaml >>"$GITHUB_STEP_SUMMARY"
