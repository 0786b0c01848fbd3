{{/* A component's variables. It gets only the secrets that it uses. */}}
{{- define "naqsha.env" -}}
{{- $v := .top.Values }}
{{- $kind := .it.kind }}
{{- $env := dict "NAQSHA_LOG" $v.logs.filter "NAQSHA_LOG_FORMAT" $v.logs.format }}
{{- $secrets := dict }}

{{- if $v.privateCa.name }}
  {{- $_ := merge $env (dict "SSL_CERT_FILE" "/etc/naqsha/ca/ca.crt" "SSL_CERT_DIR" "/etc/ssl/certs") }}
{{- end }}

{{- if ne $kind "runner" }}
  {{- $_ := set $env "NAQSHA_DATABASE_URL_FILE" "/etc/naqsha/postgres/url" }}
  {{- $_ := set $env "PGSSLMODE" (ternary "verify-full" "" $v.requireTls) }}
{{- end }}

{{- if ne $kind "migrate" }}
  {{- $_ := merge $secrets (dict
    "NAQSHA_NATS_PASSWORD" (dict "name" $v.nats.secret "key" .it.natsUser)
    "OTEL_EXPORTER_OTLP_HEADERS" $v.otlp.headers
  ) }}
  {{- $_ := merge $env (dict
    "NAQSHA_NATS_URL" (replace "://" (printf "://%s:$(NAQSHA_NATS_PASSWORD)@" .it.natsUser) $v.nats.url)
    "NAQSHA_LISTEN" "0.0.0.0:8470"
    "NAQSHA_METRICS_LISTEN" (print "0.0.0.0:" $v.metrics.port)
    "OTEL_EXPORTER_OTLP_ENDPOINT" $v.otlp.endpoint
  ) }}
{{- end }}

{{- if has $kind (list "gateway" "planner" "approvals" "memory") }}
  {{- $_ := set $env "NAQSHA_DATABASE_CONNECTIONS" $v.postgres.connections }}
{{- end }}

{{- if eq $kind "gateway" }}
  {{- $_ := set $secrets "NAQSHA_ADMIN_TOKEN" $v.adminToken }}
  {{- $_ := set $env "NAQSHA_PUBLIC_URL" $v.publicUrl }}
  {{- if $v.oidc.issuer }}
    {{- $_ := set $secrets "NAQSHA_OIDC_CLIENT_SECRET" $v.oidc.clientSecret }}
    {{- $_ := merge $env (dict
      "NAQSHA_OIDC_ISSUER" $v.oidc.issuer
      "NAQSHA_OIDC_CLIENT_ID" $v.oidc.clientId
      "NAQSHA_OIDC_SCOPES" (join "," $v.oidc.scopes)
      "NAQSHA_OIDC_GROUPS_CLAIM" $v.oidc.groupsClaim
      "NAQSHA_OIDC_ADMIN_GROUPS" (join "," $v.oidc.adminGroups)
    ) }}
  {{- end }}
{{- end }}

{{- if include "naqsha.hasCatalogue" . }}
  {{- $_ := merge $env (dict "NAQSHA_MODELS_FILE" "/etc/naqsha/models/models.yaml" "NAQSHA_MODEL" $v.model.name) }}
{{- else if has $kind (list "planner" "runner") }}
  {{- /* Installs that name no model for a server of their own rely on this one. */}}
  {{- $usual := ternary "claude-sonnet-5" "" (and (eq $v.model.provider "openai") (not (empty $v.model.url))) }}
  {{- $_ := merge $env (dict
    "NAQSHA_MODEL_PROVIDER" $v.model.provider
    "NAQSHA_MODEL" ($v.model.name | default $usual)
    "NAQSHA_MODELS" (join "," $v.model.others)
  ) }}
{{- end }}

{{- if eq $kind "planner" }}
  {{- $_ := set $secrets "NAQSHA_SECRET_KEY" $v.secretKey }}
  {{- $_ := merge $env (dict
    "NAQSHA_POOLS" (omit $v.pools "default" | keys | sortAlpha | join ",")
    "NAQSHA_PUBLIC_URL" $v.publicUrl
    "NAQSHA_QUEUE_REPLICAS" ($v.nats.queueReplicas | default "")
    "NAQSHA_REPO_ALLOW" (join "," $v.git.allow)
    "NAQSHA_OUTBOUND_ALLOW" (join "," .it.outboundAllow)
    "NAQSHA_BUNDLE_QUOTA_MB" ($v.git.bundleQuotaMb | default "")
  ) }}
{{- end }}

{{- if eq $kind "memory" }}
  {{- $_ := merge $secrets (dict "NAQSHA_QDRANT_API_KEY" $v.qdrant.apiKey "NAQSHA_EMBEDDING_API_KEY" $v.embeddings.apiKey) }}
  {{- $_ := merge $env (dict
    "NAQSHA_QDRANT_URL" $v.qdrant.url
    "NAQSHA_EMBEDDING_MODEL" (ternary "off" $v.embeddings.model (empty $v.qdrant.url))
    "NAQSHA_EMBEDDING_URL" $v.embeddings.url
    "HF_HOME" "/tmp/huggingface"
  ) }}
{{- end }}

{{- if eq $kind "runner" }}
  {{- $_ := merge $env (dict
    "NAQSHA_MODEL_URL" $v.model.url
    "NAQSHA_MODEL_EFFORT" ($v.model.effort | default "")
    "NAQSHA_MODEL_API_KEY_FILE" (ternary "" "/etc/naqsha/models/api-key" (empty (include "naqsha.hasKeyFile" .)))
    "NAQSHA_RUNNER_POOL" .it.pool
    "NAQSHA_RUNNER_SLOTS" .it.slots
    "NAQSHA_DRAIN_SECONDS" (toJson .it.drainSeconds)
    "NAQSHA_SANDBOX" "pod"
    "NAQSHA_WORK_DIR" "/work"
    "TMPDIR" "/work"
    "NAQSHA_CACHE_MB" (toJson .it.cacheMb)
    "NAQSHA_OUTBOUND_ALLOW" (join "," .it.outboundAllow)
    "NAQSHA_GIT_CONFIG_DIR" (ternary "" "/etc/naqsha/git" (empty $v.git.secret))
    "NAQSHA_GIT_NAME" $v.git.name
    "NAQSHA_GIT_EMAIL" $v.git.email
    "NAQSHA_GIT_SIGNING_KEY" (ternary "" "/etc/naqsha/signing/key" (empty $v.git.signingKey.name))
    "NAQSHA_GIT_BRANCH_TEMPLATE" $v.git.branchTemplate
    "NAQSHA_GIT_MESSAGE_TEMPLATE" $v.git.messageTemplate
    "NAQSHA_GIT_MAX_FILE_MB" ($v.git.maxFileMb | default "")
  ) }}
  {{- if $v.privateCa.name }}
    {{- $_ := merge $env (dict "GIT_SSL_CAINFO" $env.SSL_CERT_FILE "GIT_SSL_CAPATH" $env.SSL_CERT_DIR) }}
  {{- end }}
{{- end }}

{{- range $name, $value := .it.env }}
  {{- $_ := set $env $name $value }}
  {{- $_ := unset $secrets $name }}
{{- end }}
{{- range $name, $secret := .it.secretEnv }}
  {{- $_ := set $secrets $name $secret }}
  {{- $_ := unset $env $name }}
{{- end }}

{{- /* Secrets go first, because $(NAME) can refer only to an earlier variable. */}}
{{- range $name, $secret := $secrets }}
{{- if $secret.name }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: {{ toJson $secret }}
{{- end }}
{{- end }}
{{- range $name, $value := $env }}
{{- with ternary $value (toJson $value) (kindIs "string" $value) }}
- name: {{ $name }}
  value: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
