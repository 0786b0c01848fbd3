{{- if .Values.model.catalogue }}
# The catalogue of models, for planners and runners. It holds no key.
apiVersion: v1
kind: ConfigMap
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" (print .Release.Name "-models"))) }}
data:
  models.yaml: {{ include "naqsha.catalogue" . | quote }}
{{- end }}
