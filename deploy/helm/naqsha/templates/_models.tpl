{{/* The catalogue as its file. */}}
{{- define "naqsha.catalogue" -}}
{{ toYaml .Values.model.catalogue }}
{{- end }}

{{/* Not empty if the component reads the catalogue. */}}
{{- define "naqsha.hasCatalogue" -}}
{{- if and .top.Values.model.catalogue (has .it.kind (list "planner" "runner")) }}true{{ end }}
{{- end }}

{{/* Not empty if the component mounts `model.apiKey`. A pool that is given a key in a variable keeps that one. */}}
{{- define "naqsha.hasKeyFile" -}}
{{- $model := .top.Values.model }}
{{- $own := concat (keys .it.env) (keys .it.secretEnv) }}
{{- $hasOwnKey := or (has "NAQSHA_MODEL_API_KEY" $own) (has "NAQSHA_MODEL_API_KEY_FILE" $own) }}
{{- if and (eq .it.kind "runner") $model.apiKey.name (not $model.catalogue) (not $hasOwnKey) }}true{{ end }}
{{- end }}

{{/*
The sources of /etc/naqsha/models, if the component has any. The keys lie beside the catalogue, so that a
`key_file` is just a key of the Secret. The whole folder is mounted, because a subPath would never be updated.
*/}}
{{- define "naqsha.modelFiles" -}}
{{- $model := .top.Values.model }}
{{- if include "naqsha.hasCatalogue" . }}
- configMap: { name: {{ print .top.Release.Name "-models" | quote }} }
  {{- if and (eq .it.kind "runner") $model.keysSecret }}
- secret: { name: {{ quote $model.keysSecret }} }
  {{- end }}
{{- else if include "naqsha.hasKeyFile" . }}
- secret:
    name: {{ quote $model.apiKey.name }}
    items: [{ key: {{ quote $model.apiKey.key }}, path: api-key }]
{{- end }}
{{- end }}
