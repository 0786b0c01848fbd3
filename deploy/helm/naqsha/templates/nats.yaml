# The users that the NATS server must include. It holds no password.
apiVersion: v1
kind: ConfigMap
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" (print .Release.Name "-nats"))) }}
data:
  nats-account.conf: | {{- include "naqsha.natsAccount" . | nindent 4 }}
  {{- if .Values.trial.enabled }}
  {{- (.Files.Glob "files/nats-server.conf").AsConfig | nindent 2 }}
  {{- end }}
