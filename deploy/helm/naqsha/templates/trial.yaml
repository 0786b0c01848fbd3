{{- if .Values.trial.enabled }}
{{- $kinds := list "gateway" "planner" "approvals" "memory" "runner" }}
{{- $users := $kinds }}
{{- range omit .Values.pools "default" | keys }}
  {{- $users = append $users (include "naqsha.runnerUser" .) }}
{{- end }}

{{- /* An upgrade keeps what the install generated. NATS would read a leading digit as a number. */}}
{{- $kept := dig "data" dict (lookup "v1" "Secret" .Release.Namespace "naqsha-trial") }}
{{- $secrets := dict }}
{{- range concat $users (list "admin-token" "secret-key" "api-key" "postgres") }}
  {{- $_ := set $secrets . (get $kept . | b64dec | default (randAlpha 40)) }}
{{- end }}
{{- $_ := set $secrets "url" (printf "postgres://naqsha:%s@naqsha-trial-postgres/naqsha" $secrets.postgres) }}
---
apiVersion: v1
kind: Secret
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" "naqsha-trial")) }}
data:
  {{- range $key, $value := $secrets }}
  {{ $key }}: {{ b64enc $value }}
  {{- end }}

{{- $natsSecrets := dict }}
{{- range $users }}
  {{- $_ := set $natsSecrets (include "naqsha.natsPassword" .) . }}
{{- end }}
{{- $servers := dict
  "postgres" (dict
    "user" 999 "port" 5432 "callers" (list "migrate" "gateway" "planner" "approvals" "memory")
    "scratch" (list "/tmp" "/var/run/postgresql")
    "env" (dict "POSTGRES_USER" "naqsha" "PGDATA" "/data/postgres")
    "secrets" (dict "POSTGRES_PASSWORD" "postgres"))
  "nats" (dict
    "user" 1000 "port" 4222 "callers" $kinds
    "scratch" (list "/tmp" "/data")
    "args" (list "--config" "/etc/naqsha/nats-server.conf")
    "secrets" $natsSecrets)
  "qdrant" (dict
    "user" 1000 "port" 6334 "callers" (list "memory")
    "scratch" (list "/tmp" "/qdrant/storage" "/qdrant/snapshots")
    "env" (dict "QDRANT__TELEMETRY_DISABLED" "true" "QDRANT_INIT_FILE_PATH" "/tmp/initialized")
    "secrets" (dict "QDRANT__SERVICE__API_KEY" "api-key"))
}}
{{- range $kind, $server := $servers }}
{{- $name := print "naqsha-trial-" $kind }}
{{- $this := dict "top" $ "it" (dict "name" $name "kind" $kind) }}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "naqsha.metadata" $this }}
spec:
  serviceName: {{ $name }}
  selector:
    matchLabels: {{- include "naqsha.selector" $this | nindent 6 }}
  {{- if eq $kind "postgres" }}
  # Only Postgres is kept. The queue and the index are made again from it.
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 5Gi }
  # Its password goes with the release, so it has to go too.
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete }
  {{- end }}
  template:
    metadata:
      labels: {{- include "naqsha.labels" $this | nindent 8 }}
      {{- if eq $kind "nats" }}
      annotations:
        checksum/account: {{ include "naqsha.natsAccount" $ | sha256sum }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ .user }}
        runAsGroup: {{ .user }}
        fsGroup: {{ .user }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $kind }}
          image: {{ get $.Values.trial.images $kind | quote }}
          {{- with .args }}
          args: {{ toJson . }}
          {{- end }}
          env:
            {{- range $variable, $value := .env }}
            - { name: {{ $variable }}, value: {{ quote $value }} }
            {{- end }}
            {{- range $variable, $key := .secrets }}
            - name: {{ $variable }}
              valueFrom:
                secretKeyRef: { name: naqsha-trial, key: {{ $key }} }
            {{- end }}
          readinessProbe:
            tcpSocket: { port: {{ .port }} }
            periodSeconds: 3
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 1Gi }
          {{- include "naqsha.confinement" . | nindent 10 }}
          volumeMounts:
            {{- range $index, $path := .scratch }}
            - { name: scratch-{{ $index }}, mountPath: {{ $path }} }
            {{- end }}
            {{- if eq $kind "postgres" }}
            - { name: data, mountPath: /data }
            {{- else if eq $kind "nats" }}
            - { name: config, mountPath: /etc/naqsha }
            {{- end }}
      volumes:
        {{- range $index, $_ := .scratch }}
        - { name: scratch-{{ $index }}, emptyDir: {} }
        {{- end }}
        {{- if eq $kind "nats" }}
        - { name: config, configMap: { name: {{ $.Release.Name }}-nats } }
        {{- end }}
---
apiVersion: v1
kind: Service
{{ include "naqsha.metadata" $this }}
spec:
  selector: {{- include "naqsha.selector" $this | nindent 4 }}
  ports:
    - { name: client, port: {{ .port }} }
{{- if $.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "naqsha.metadata" $this }}
spec:
  podSelector:
    matchLabels: {{- include "naqsha.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: {{ .port }} }]
      from:
        - podSelector:
            matchLabels: {{- include "naqsha.selector" (dict "top" $ "it" (dict)) | nindent 14 }}
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: {{ toJson .callers }} }
{{- end }}
{{- end }}
{{- end }}
