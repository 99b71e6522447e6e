version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        client-go:
          files: ["!**/internal/live/**", "!**/tools/tables/**", "!**/cmd/kubectl-inlay/**"]
          deny:
            - {pkg: k8s.io/client-go, desc: only kubectl-inlay may link it}
            - {pkg: k8s.io/cli-runtime, desc: only kubectl-inlay may link it}
            - {pkg: github.com/inlay-krm/inlay/internal/live, desc: only kubectl-inlay may link client-go}
        formats:
          files: ["**/embedded/**", "!$test"]
          deny:
            - {pkg: github.com/inlay-krm/inlay/internal/kube, desc: formats know no Kubernetes}
            - {pkg: github.com/inlay-krm/inlay/internal/patch, desc: formats know no patches}
            - {pkg: github.com/inlay-krm/inlay/internal/selector, desc: formats know no selectors}
        patchers:
          files: ["**/internal/patch/**", "!$test"]
          deny:
            - {pkg: github.com/inlay-krm/inlay/embedded$, desc: patchers know no format}
            - {pkg: github.com/inlay-krm/inlay/internal/kube, desc: patchers know no Kubernetes}
        live:
          files: ["**/internal/live/**", "**/internal/cmdutil/**", "!$test"]
          deny:
            - {pkg: github.com/inlay-krm/inlay/internal/cli, desc: the two commands share only cmdutil}
        # Each rule below denies the layers that docs/architecture.md lists above its own.
        users-of-the-engine:
          files: ["**/internal/{configfile,derive,export,hosts,mend,pin,preview,upgrade}/**", "!$test"]
          deny:
            - {pkg: github.com/inlay-krm/inlay/internal/cli, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/transformer, desc: imports point down}
        engine-and-delta:
          files: ["**/internal/{delta,engine}/**", "!$test"]
          deny:
            - {pkg: github.com/inlay-krm/inlay/internal/cli, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/transformer, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/derive, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/export, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/hosts, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/mend, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/pin, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/preview, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/upgrade, desc: imports point down}
        view-and-below:
          files:
            - "**/embedded/**"
            - "**/internal/{config,kube,manifest,patch,problem,selector,template,view}/**"
            - "!$test"
          deny:
            - {pkg: github.com/inlay-krm/inlay/internal/cli, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/transformer, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/delta, desc: imports point down}
            - {pkg: github.com/inlay-krm/inlay/internal/engine, desc: imports point down}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
