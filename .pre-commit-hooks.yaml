- id: inlay-check
  name: inlay check
  description: Compiles Inlay configs, without their manifests.
  language: golang
  entry: inlay check
  # After the -- a file's name is never a flag.
  args: [--]
  files: (^|[/.])inlay\.ya?ml$
