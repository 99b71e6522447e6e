#!/bin/sh
# Writes the changes of inlay.yaml into the HelmRelease. With --check it only compares.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The render must be the one that Flux makes: the same release, namespace, values and chart version.
inlay get --target HelmRelease spec.values deploy/release.yaml >"$work/values.yaml"
helm template shop ./chart --namespace shop --values "$work/values.yaml" \
  --post-renderer inlay --post-renderer-args --config=none.yaml >"$work/render.yaml"

inlay export -c inlay.yaml "$work/render.yaml" --to deploy/release.yaml "$@"
