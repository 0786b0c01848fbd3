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
{{- with $v.model.catalogue }}
  {{- $models := required "model.catalogue has no `models`" .models }}
  {{- range $value := list "url" "others" "effort" }}
    {{- if get $v.model $value }}
      {{- fail (printf "model.%s has no effect beside model.catalogue: put it in the catalogue" $value) }}
    {{- end }}
  {{- end }}
  {{- $default := $v.model.name | default .default }}
  {{- if and (not $default) (gt (len $models) 1) }}
    {{- fail "model.catalogue has several models, so it needs a `default`" }}
  {{- end }}
  {{- if and $default (not (hasKey $models $default)) }}
    {{- fail (printf "the default model %s, from model.name or model.catalogue.default, is not in the catalogue" $default) }}
  {{- end }}
  {{- range $name, $model := $models }}
    {{- $_ := set $urls (printf "the URL of the model %s" $name) ($model.url | default "") }}
    {{- if and $model.fallback (not (hasKey $models ($model.fallback | default ""))) }}
      {{- fail (printf "the fallback of %s, %s, is not in model.catalogue" $name $model.fallback) }}
    {{- end }}
    {{- if and $model.key_file (not (isAbs ($model.key_file | default ""))) (not $v.model.keysSecret) }}
      {{- fail (printf "the model %s has a key_file: set model.keysSecret" $name) }}
    {{- end }}
  {{- end }}
{{- else }}
  {{- if $v.model.keysSecret }}
    {{- fail "model.keysSecret is for model.catalogue: for one model, set model.apiKey" }}
  {{- end }}
{{- end }}
{{- range $name, $url := $urls }}
  {{- if and $v.requireTls (regexMatch "(^|,)(http|nats):" $url) }}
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
