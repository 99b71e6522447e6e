#!/bin/sh
# Runs the kustomization in this folder over the manifests that Helm sends.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R "$(dirname "$0")/." "$work"
cat > "$work/rendered.yaml"
kustomize build --enable-alpha-plugins "$work"
