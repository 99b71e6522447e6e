apiVersion: v1
kind: ServiceAccount
metadata:
  name: sizes
  namespace: ops
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ops:sizes
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
rules:
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - ""
  resources:
  - nodes
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  resourceNames:
  - widgetry.example.com
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ops:sizes
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
subjects:
- kind: ServiceAccount
  name: sizes
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ops:sizes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sizes
  namespace: ops
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
rules:
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - example.com
  resources:
  - widgetry
  resourceNames:
  - w
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - configmaps
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: sizes
  namespace: ops
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
subjects:
- kind: ServiceAccount
  name: sizes
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: sizes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ops:sizes
  namespace: x
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
rules:
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  resourceNames:
  - a
  - b.c
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ops:sizes
  namespace: x
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
subjects:
- kind: ServiceAccount
  name: sizes
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ops:sizes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ops:sizes
  namespace: "y"
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
rules:
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  resourceNames:
  - a
  - b.c
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ops:sizes
  namespace: "y"
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
subjects:
- kind: ServiceAccount
  name: sizes
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ops:sizes
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: sizes
  namespace: ops
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
data:
  PARAM_1: name=small
  inlay.yaml: |
    apiVersion: inlay.fn/v1
    kind: Inlay
    metadata: {name: test}
    patches:
    - {target: {kind: Node, labelSelector: pool=gpu}, set: {metadata.labels.a: b}}
    - {target: {kind: HorizontalPodAutoscaler, version: v2, name: a|b.c, namespace: x|y}, set: {spec.maxReplicas: 9}}
    - target: {kind: Widget, name: w}
      template: true
      set: {size: '{{ lookup "ConfigMap" .name "data.size" }}'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sizes
  namespace: ops
  labels:
    app.kubernetes.io/instance: sizes
    app.kubernetes.io/name: inlay
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: sizes
      app.kubernetes.io/name: inlay
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: sizes
        app.kubernetes.io/name: inlay
      annotations:
        inlay.fn/config-checksum: 388c0c14c85c332216b005e7b46c81d418743e28efb250d2f773f54be32d6f33
    spec:
      volumes:
      - name: config
        configMap:
          name: sizes
          items:
          - key: inlay.yaml
            path: config-1/inlay.yaml
      containers:
      - name: inlay
        image: inlay
        command:
        - /usr/local/bin/kubectl-inlay
        args:
        - enforce
        - --namespace=ops
        - --config=/etc/inlay/config-1/inlay.yaml
        - --param=$(PARAM_1)
        env:
        - name: PARAM_1
          valueFrom:
            configMapKeyRef:
              name: sizes
              key: PARAM_1
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        volumeMounts:
        - name: config
          readOnly: true
          mountPath: /etc/inlay
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      serviceAccountName: sizes
      securityContext:
        runAsUser: 65534
        runAsGroup: 65534
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
  strategy:
    type: Recreate
