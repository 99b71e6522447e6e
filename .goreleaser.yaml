# VERSION must be in the environment. `make dist` and the release workflow set it.
version: 2
project_name: inlay

builds:
  - &build
    id: inlay
    binary: inlay
    main: .
    # `make dist PLATFORMS=...` replaces this line.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/inlay-krm/inlay/internal/version.stamped={{ .Env.VERSION }}"]
  - <<: *build
    id: kubectl-inlay
    binary: kubectl-inlay
    main: ./cmd/kubectl-inlay

archives:
  - name_template: "inlay_{{ .Env.VERSION }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides:
      - {goos: windows, formats: [zip]}
    # Fixed owners and times, so that the same commit gives the same checksums.
    builds_info: &info {owner: root, group: root, mtime: "{{ .CommitDate }}"}
    files:
      - {src: LICENSE, info: *info}
      - {src: examples/kustomize, info: *info}

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.VERSION }}"

release:
  github: {owner: inlay-krm, name: inlay}
