{{- define "naqsha.confinement" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* The pod template of a Deployment, or of the migration. */}}
{{- define "naqsha.pod" -}}
{{- $v := .top.Values }}
{{- $it := .it }}
{{- $hasGit := and (eq $it.kind "runner") $v.git.secret }}
{{- $signs := and (eq $it.kind "runner") $v.git.signingKey.name }}
{{- $modelFiles := include "naqsha.modelFiles" . | trim }}
{{- $annotations := deepCopy $it.annotations }}
{{- /* The catalogue is read only at the start, so a new one needs new pods. */}}
{{- if include "naqsha.hasCatalogue" . }}
  {{- $_ := set $annotations "checksum/models" (include "naqsha.catalogue" .top | sha256sum) }}
{{- end -}}
metadata:
  labels: {{- include "naqsha.labels" . | nindent 4 }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceAccountName: {{ $it.name }}
  automountServiceAccountToken: false
  # A Service's variables, such as NAQSHA_GATEWAY_PORT, would look like settings.
  enableServiceLinks: false
  securityContext: {{- toYaml $it.securityContext | nindent 4 }}
  {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" }}
  {{- with get $it $field }}
  {{ $field }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- with $it.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- if eq $it.kind "migrate" }}
  restartPolicy: Never
  {{- else }}
  # Handing runs back takes a runner up to 5 seconds more than its drain.
  terminationGracePeriodSeconds: {{ add ($it.drainSeconds | default 0) 30 }}
  topologySpreadConstraints:
    {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "naqsha.selector" $ | nindent 10 }}
    {{- end }}
  {{- end }}
  containers:
    - name: {{ $it.kind }}
      {{- if $it.image.digest }}
      image: "{{ $it.image.repository }}@{{ $it.image.digest }}"
      {{- else }}
      image: "{{ $it.image.repository }}:{{ $it.image.tag | default .top.Chart.AppVersion }}"
      {{- end }}
      imagePullPolicy: {{ $it.image.pullPolicy }}
      {{- if eq $it.kind "migrate" }}
      args: [migrate]
      {{- else }}
      args: [serve, {{ $it.kind }}]
      ports:
        - { name: http, containerPort: 8470 }
        - { name: metrics, containerPort: {{ $v.metrics.port }} }
      startupProbe:
        httpGet: { path: /healthz, port: http }
        periodSeconds: 2
        timeoutSeconds: 2
        failureThreshold: 60
      # It asks nothing of Postgres or NATS, so their outage restarts no pod.
      livenessProbe:
        httpGet: { path: /healthz, port: http }
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: /readyz, port: http }
        periodSeconds: 5
        timeoutSeconds: 3
      {{- end }}
      {{- if eq $it.kind "gateway" }}
      # It goes on serving until proxies have heard that it is leaving.
      lifecycle:
        preStop:
          sleep: { seconds: 5 }
      {{- end }}
      terminationMessagePolicy: FallbackToLogsOnError
      env: {{- include "naqsha.env" . | trim | nindent 8 }}
      resources: {{- toYaml $it.resources | nindent 8 }}
      {{- include "naqsha.confinement" . | nindent 6 }}
      volumeMounts:
        - { name: scratch, mountPath: /tmp }
        {{- if eq $it.kind "runner" }}
        # Commands get /tmp, so all that is the runner's own is here. The path is short, for Unix sockets.
        - { name: work, mountPath: /work }
        {{- else }}
        - { name: database, mountPath: /etc/naqsha/postgres, readOnly: true }
        {{- end }}
        {{- if $v.privateCa.name }}
        - { name: ca, mountPath: /etc/naqsha/ca, readOnly: true }
        {{- end }}
        {{- if $modelFiles }}
        - { name: model-files, mountPath: /etc/naqsha/models, readOnly: true }
        {{- end }}
        {{- if $hasGit }}
        - { name: git, mountPath: /etc/naqsha/git, readOnly: true }
        {{- end }}
        {{- if $signs }}
        - { name: signing-key, mountPath: /etc/naqsha/signing, readOnly: true }
        {{- end }}
        {{- with $it.volumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: scratch
      emptyDir: { sizeLimit: {{ $it.scratchSize }} }
    {{- if eq $it.kind "runner" }}
    - name: work
      emptyDir: { sizeLimit: {{ $it.scratchSize }} }
    {{- else }}
    - name: database
      secret:
        secretName: {{ quote $v.postgres.secret }}
        items: [{ key: {{ get $v.postgres.keys $it.kind | quote }}, path: url }]
        defaultMode: 0440
    {{- end }}
    {{- if $v.privateCa.name }}
    - name: ca
      configMap:
        name: {{ quote $v.privateCa.name }}
        items: [{ key: {{ quote $v.privateCa.key }}, path: ca.crt }]
    {{- end }}
    {{- with $modelFiles }}
    - name: model-files
      projected:
        defaultMode: 0440
        sources: {{- nindent 10 . }}
    {{- end }}
    {{- if $hasGit }}
    - name: git
      secret: { secretName: {{ quote $v.git.secret }}, defaultMode: 0440 }
    {{- end }}
    {{- if $signs }}
    - name: signing-key
      secret:
        secretName: {{ quote $v.git.signingKey.name }}
        items: [{ key: {{ quote $v.git.signingKey.key }}, path: key }]
        defaultMode: 0440
    {{- end }}
    {{- with $it.volumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{/* It has no role and no token. It is there for a mesh or a cloud to know the pod by. */}}
{{- define "naqsha.serviceAccount" -}}
apiVersion: v1
kind: ServiceAccount
{{- $annotations := merge (dict) (.annotations | default dict) .it.serviceAccountAnnotations }}
{{ include "naqsha.metadata" (dict "top" .top "it" .it "annotations" $annotations) }}
automountServiceAccountToken: false
{{- end }}
