#!/bin/sh
# review.sh CONFIG OLD_CHART NEW_CHART [FILE_WITH_EXPORT] prints, as Markdown, what an
# upgrade means for a config. It exits with 1 if the config does not fit or the export is stale.
set -eu
config=$1 old=$2 new=$3 exported=${4:-}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# section TITLE COMMAND... runs a command, and shows all that it prints as a code block.
# The block is indented and has no fence, since a chart's text could close a fence.
section() {
  title=$1
  shift
  status=0
  "$@" >"$work/output" 2>&1 || status=$?
  if [ -s "$work/output" ]; then
    printf '### %s\n\n' "$title"
    tr -d '\r' <"$work/output" | sed 's/^/    /'
    printf '\n\n'
  fi
  return "$status"
}

# render CHART FILE writes what a post-renderer sees. Add your release's namespace and values here.
render() {
  helm dependency update -- "$1" >/dev/null &&
    helm template demo --post-renderer inlay --post-renderer-args "--config=$work/none.yaml" -- "$1" >"$2"
}

fits() {
  inlay patch -c "$config" "$work/new.yaml" >/dev/null
}

echo '{apiVersion: inlay.fn/v1, kind: Inlay, metadata: {name: none}, patches: []}' >"$work/none.yaml"
section 'Rendering the old chart' render "$old" "$work/old.yaml"
section 'Rendering the new chart' render "$new" "$work/new.yaml"

# These two are for the reviewer. Whether the job fails is decided below.
section 'What the upgrade means for the config' inlay compare -c "$config" "$work/old.yaml" "$work/new.yaml" || true
section 'What inlay mend offers' inlay mend -c "$config" "$work/old.yaml" "$work/new.yaml" || true

section 'The config on the new chart' fits
if [ -n "$exported" ]; then
  section 'The export' inlay export -c "$config" "$work/new.yaml" --to "$exported" --check || exit 1
fi
echo 'The config fits the new chart.'
