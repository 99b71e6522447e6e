#!/bin/sh
# Builds the base and this overlay, and shows the lines that differ.
set -eu
cd "$(dirname "$0")"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# The demo installs the plugin for itself alone, and leaves your home as it is.
export KUSTOMIZE_PLUGIN_HOME="$out/plugins"
inlay install kustomize > /dev/null

kustomize build base > "$out/before"
kustomize build --enable-alpha-plugins . > "$out/after"

show() {
  printf '\n# %s\n' "$1"
  for side in before after; do
    inlay get --target "$2" "$3" "$out/$side" > "$out/$side.part"
  done
  diff -U 2 "$out/before.part" "$out/after.part" | sed 1,2d
}

show 'prometheus.yml, in the ConfigMap' ConfigMap 'data.[prometheus.yml]'
show 'alertmanager.yaml, in the base64 of the Secret' Secret 'data.[alertmanager.yaml]'
show 'The hashes follow, so the pods restart' Deployment spec.template.spec.volumes
