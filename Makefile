VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
REVISION  ?= $(shell git rev-parse HEAD 2>/dev/null)
IMAGE     ?= localhost/inlay:dev
ENGINE    ?= docker

KUSTOMIZE := sigs.k8s.io/kustomize/kustomize/v5@v5.8.2
YQ        := github.com/mikefarah/yq/v4@v4.54.3
APIDIFF   := golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
HOSTS     := kustomize kubectl kpt helm helm3 flux etcd kube-apiserver
TOOLS     := git actionlint goreleaser sops
READERS   := nginx haproxy redis-server postgres xmllint apache2 my_print_defaults node java python3 systemd-analyze
POSTGRES  := $(lastword $(wildcard /usr/lib/postgresql/*/bin))
LDFLAGS    = -s -w -X github.com/inlay-krm/inlay/internal/version.stamped=$(VERSION)
WITH_BIN  := PATH="$(CURDIR)/bin:$$PATH"

# Static binaries, and no need for a C compiler.
export CGO_ENABLED := 0

.PHONY: build demo test race lint api bench image dist clean bin/inlay bin/kubectl-inlay

build: bin/inlay bin/kubectl-inlay

bin/inlay:
	go build -ldflags '$(LDFLAGS)' -o $@ .

bin/kubectl-inlay:
	go build -ldflags '$(LDFLAGS)' -o $@ ./cmd/kubectl-inlay

bin/kustomize:
	GOBIN="$(CURDIR)/bin" go install $(KUSTOMIZE)

bin/yq:
	GOBIN="$(CURDIR)/bin" go install $(YQ)

bin/apidiff:
	GOBIN="$(CURDIR)/bin" go install $(APIDIFF)

demo: bin/inlay bin/kustomize
	@$(WITH_BIN) sh examples/kustomize/demo.sh

# The test cache cannot see a change in a host, or in a binary that a test builds.
test:
	@for program in $(HOSTS) $(READERS) $(TOOLS); do \
	  PATH="$(CURDIR)/bin:$$PATH:/usr/sbin:$(POSTGRES)" command -v $$program >/dev/null || \
	    echo "$$program is not on PATH: its tests are skipped, unless hosts are required"; \
	done
	@test "$$INLAY_TEST_IMAGE" = 1 || echo "INLAY_TEST_IMAGE is not 1: the tests that build the image are skipped"
	$(WITH_BIN) go test -count=1 -timeout=30m ./...

# The packages that start goroutines. The corpus, the largest inputs and the random edits take
# minutes here, and are left out. The flag is in GOFLAGS so that it reaches the binaries that tests build.
race: export CGO_ENABLED := 1
race: export GOFLAGS += -race
race: export INLAY_CORPUS :=
race:
	go test -count=1 -timeout=30m -skip 'TestLimits|TestRandom' $(addprefix ./internal/,engine derive export preview) ./transformer
	go test -count=1 -timeout=30m -run Enforce ./cmd/kubectl-inlay

# One package has code that only Windows compiles.
lint:
	golangci-lint run ./...
	GOOS=windows golangci-lint run ./internal/manifest
	actionlint
	goreleaser check

api: bin/apidiff
	$(WITH_BIN) .ci/api

bench: bin/inlay bin/kustomize bin/yq
	$(WITH_BIN) go run ./tools/bench bin/inlay
	go test -p 1 -run '^$$' -bench . ./internal/cli ./internal/derive ./internal/engine ./internal/export ./internal/mend ./internal/pin

# IMAGE_FLAGS go to the engine, as in IMAGE_FLAGS=--platform=linux/arm64.
image:
	$(if $(shell command -v $(ENGINE)),,$(error $(ENGINE) is not on PATH; name another container engine with ENGINE=))
	$(ENGINE) build $(IMAGE_FLAGS) --build-arg VERSION=$(VERSION) --build-arg REVISION=$(REVISION) --tag $(IMAGE) .

# PLATFORMS replaces the six of .goreleaser.yaml, as in PLATFORMS="linux/amd64 darwin/arm64".
dist:
	sed '$(if $(PLATFORMS),s/targets: .*/targets: [$(subst /,_,$(PLATFORMS:=,))]/)' .goreleaser.yaml | \
	  VERSION='$(VERSION)' goreleaser release --snapshot --clean --config -

clean:
	rm -rf bin dist
