apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
  annotations:
    config.kubernetes.io/local-config: "true"
patches:
- target: {kind: OpenTelemetryCollector}
  into: spec.config
  # kpt renders in place. As a set, the list gains its item only once.
  mergeKeys: {service.pipelines.traces.exporters: .}
  patch: |
    exporters:
      otlp:
        $patch: add
        endpoint: tempo:4317
    service:
      pipelines:
        traces:
          exporters: [otlp]
