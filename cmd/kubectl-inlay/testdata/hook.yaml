apiVersion: v1
kind: ServiceAccount
metadata:
  name: inlay-eks
  namespace: platform
  labels:
    app.kubernetes.io/instance: inlay-eks
    app.kubernetes.io/name: inlay
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: platform:inlay-eks
  namespace: kube-system
  labels:
    app.kubernetes.io/instance: inlay-eks
    app.kubernetes.io/name: inlay
rules:
- verbs:
  - get
  - patch
  apiGroups:
  - ""
  resources:
  - configmaps
  resourceNames:
  - aws-auth
- verbs:
  - get
  - patch
  apiGroups:
  - apps
  resources:
  - daemonsets
  resourceNames:
  - aws-node
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: platform:inlay-eks
  namespace: kube-system
  labels:
    app.kubernetes.io/instance: inlay-eks
    app.kubernetes.io/name: inlay
subjects:
- kind: ServiceAccount
  name: inlay-eks
  namespace: platform
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: platform:inlay-eks
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: inlay-eks
  namespace: platform
  labels:
    app.kubernetes.io/instance: inlay-eks
    app.kubernetes.io/name: inlay
data:
  PARAM_1: account=111122223333
  inlay.yaml: |
    apiVersion: inlay.fn/v1
    kind: Inlay
    metadata:
      name: eks
    options: {strict: true}
    patches:
    - target: {kind: ConfigMap, name: aws-auth, namespace: kube-system}
      into: data.mapRoles
      mergeKeys: {.: rolearn}
      template: true
      patch: |
        - rolearn: arn:aws:iam::{{ .account }}:role/ci
          username: ci
          groups: [deployers]
          $patch: add
    - target: {kind: DaemonSet, name: aws-node, namespace: kube-system}
      into: spec.template.spec.containers.[name=aws-node]
      patch: |
        env:
        - {name: ENABLE_PREFIX_DELEGATION, value: "true", $patch: add}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: inlay-eks
  namespace: platform
  labels:
    app.kubernetes.io/instance: inlay-eks
    app.kubernetes.io/name: inlay
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: inlay-eks
        app.kubernetes.io/name: inlay
    spec:
      volumes:
      - name: config
        configMap:
          name: inlay-eks
          items:
          - key: inlay.yaml
            path: config-1/inlay.yaml
      containers:
      - name: inlay
        image: IMAGE
        command:
        - /usr/local/bin/kubectl-inlay
        args:
        - apply
        - --namespace=platform
        - --config=/etc/inlay/config-1/inlay.yaml
        - --param=$(PARAM_1)
        env:
        - name: PARAM_1
          valueFrom:
            configMapKeyRef:
              name: inlay-eks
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
      restartPolicy: Never
      serviceAccountName: inlay-eks
      securityContext:
        runAsUser: 65534
        runAsGroup: 65534
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
