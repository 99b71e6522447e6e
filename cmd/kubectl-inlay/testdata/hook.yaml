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
  inlay.yaml: |
    apiVersion: inlay.fn/v1
    kind: Inlay
    metadata: {name: eks}
    patches:
    - target: {kind: ConfigMap, name: aws-auth, namespace: kube-system}
      into: data.mapRoles
      mergeKeys: {.: rolearn}
      patch: |
        - rolearn: arn:aws:iam::111122223333:role/ci
          username: ci
          groups: [deployers]
          $patch: add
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
