# The configuration that compose.yaml runs. The chat server comes from
# OPENAI_BASE_URL and OPENAI_API_KEY; with neither, answers are quotations.
keys:
  - {name: app, key: "${PLUMBLINE_APP_KEY}"}
admin_key: "${PLUMBLINE_ADMIN_KEY}"
admin_listen: 0.0.0.0:8788
redis: redis://redis:6379
telemetry: {log_format: json}

default_agent: docs
agents:
  docs:
    description: Answers questions about the documents in its folder.
    strict: true
    sources: [{path: /documents}]
    checks: {passages: true, citations: annotate}
