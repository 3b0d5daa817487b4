{{- $name := include "topogitops.name" . }}
{{- $global := include "topogitops.globalName" . }}
{{- $observer := .Values.observer }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  annotations: {{ toJson .Values.server.serviceAccountAnnotations }}
{{- include "topogitops.grant" (dict "top" . "name" $global "account" $name "resource" "nodes" "verbs" (ternary "list, watch" "list" $observer.enabled)) }}
{{- if and $observer.enabled $observer.podSelector }}
{{- include "topogitops.grant" (dict "top" . "name" (printf "%s-pods" $global) "namespace" $observer.podNamespace "account" $name "resource" "pods" "verbs" "list, watch") }}
{{- end }}
