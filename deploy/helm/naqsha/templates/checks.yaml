{{- /* What the schema cannot say, or could not say clearly. */}}
{{- $v := .Values }}

{{- $_ := required "set publicUrl, or try Naqsha with values-trial.yaml" $v.publicUrl }}
{{- $_ := required "set nats.url" $v.nats.url }}
{{- if $v.oidc.issuer }}
  {{- $_ := required "set oidc.clientId" $v.oidc.clientId }}
{{- end }}
{{- if $v.keda.enabled }}
  {{- $_ := required "set keda.natsMonitor" $v.keda.natsMonitor }}
{{- end }}
{{- if not (or $v.adminToken.name (and $v.oidc.issuer $v.oidc.adminGroups)) }}
  {{- fail "nobody could create a workspace: set adminToken.name, or oidc.issuer and oidc.adminGroups" }}
{{- end }}

{{- $urls := dict
  "publicUrl" $v.publicUrl "nats.url" $v.nats.url "qdrant.url" $v.qdrant.url "model.url" $v.model.url
  "embeddings.url" $v.embeddings.url "oidc.issuer" $v.oidc.issuer "otlp.endpoint" $v.otlp.endpoint
}}
{{- range $name, $url := $urls }}
  {{- if and $v.requireTls (regexMatch "^(http|nats):" $url) }}
    {{- fail (printf "%s is in plain text: use TLS, or set requireTls to false" $name) }}
  {{- end }}
{{- end }}

{{- range $it := include "naqsha.services" . | fromJson }}
  {{- if gt (len $it.name) 63 }}
    {{- fail (printf "the name %s is over 63 characters: shorten the release's or the pool's" $it.name) }}
  {{- end }}
  {{- if and $it.pool (gt $it.minReplicas $it.maxReplicas) }}
    {{- fail (printf "the pool %s has more minReplicas than maxReplicas" $it.pool) }}
  {{- end }}
{{- end }}
