# The users that the NATS server must include. It holds no password.
apiVersion: v1
kind: ConfigMap
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" (print .Release.Name "-nats"))) }}
data:
  {{- (.Files.Glob (ternary "files/nats-*" "files/nats-account.conf" .Values.trial.enabled)).AsConfig | nindent 2 }}
