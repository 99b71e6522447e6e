# Go runs on the builder's own processor and compiles for the target, so no emulator is needed.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=devel
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
      -ldflags "-s -w -X github.com/inlay-krm/inlay/internal/version.stamped=$VERSION" \
      -o /image/usr/local/bin/ . ./cmd/kubectl-inlay
# kustomize and kpt start a function with --user nobody, and the engine looks that name up.
RUN mkdir /image/etc && echo 'nobody:x:65534:65534::/:' > /image/etc/passwd

FROM scratch
ARG VERSION=devel
ARG REVISION
LABEL org.opencontainers.image.title="Inlay" \
      org.opencontainers.image.description="Patches Kubernetes resources and the documents inside their strings" \
      org.opencontainers.image.source="https://github.com/inlay-krm/inlay" \
      org.opencontainers.image.licenses="Apache-2.0" \
      org.opencontainers.image.version="$VERSION" \
      org.opencontainers.image.revision="$REVISION"
COPY --from=build /image/ /
ENV PATH=/usr/local/bin
USER 65534:65534
ENTRYPOINT ["/usr/local/bin/inlay"]
