# Alert rules for the metrics of `redlq audit --listen`, or of `-o prometheus` once a minute.
# Check a changed copy with: promtool test rules redlq.rules.test.yml
groups:
  - name: redlq
    rules:
      # The kinds that are left out have rules of their own below. A DLQ stays critical for as long
      # as it is large, and would otherwise page for ever.
      - alert: RedisQueueCritical
        expr: >-
          redlq_findings{severity="critical",
          kind!~"dead-letters|queue-delay|no-worker|retrying-jobs|memory-pressure"} > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.kind }} on {{ $labels.stream }}"

      # A DLQ that had no series 15 minutes ago counts as having been empty then, if the audit ran.
      - alert: RedisQueueDeadLettersGrowing
        expr: >-
          redlq_dead_letters > redlq_dead_letters offset 15m
          or (redlq_dead_letters > 0 unless redlq_dead_letters offset 15m)
          and ignoring (dlq) (redlq_audit_exit_code offset 15m < 3)
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.dlq }} has new dead letters"

      - alert: RedisQueueDelayed
        expr: redlq_findings{kind="queue-delay"} > 0
        for: 5m
        annotations:
          summary: "Messages wait too long in {{ $labels.stream }}"

      - alert: RedisQueueNoWorker
        expr: redlq_findings{kind=~"no-worker|abandoned-group"} > 0
        for: 5m
        annotations:
          summary: "Nothing takes from {{ $labels.stream }}"

      - alert: RedisQueueRetrying
        expr: redlq_findings{kind="retrying-jobs"} > 0
        for: 5m
        annotations:
          summary: "Many jobs of {{ $labels.stream }} have failed, and wait for their next try"

      # Every other warning about a queue: overdue, stalled, blocked or redelivered jobs, a long
      # pause, a backlog, and so on.
      - alert: RedisQueueStuck
        expr: >-
          redlq_findings{severity="warning",
          kind!~"dead-letters|queue-delay|no-worker|abandoned-group|retrying-jobs",
          kind!~"memory-pressure|kept-jobs|untrimmed-stream"} > 0
        for: 15m
        annotations:
          summary: "{{ $labels.kind }} on {{ $labels.stream }}"

      - alert: RedisQueueMemory
        expr: redlq_findings{kind=~"memory-pressure|kept-jobs|untrimmed-stream", severity!="info"} > 0
        for: 2m
        annotations:
          summary: "The server is filling up: {{ $labels.kind }}"

      # This also covers a monitor whose last audit is stale.
      - alert: RedisQueueAuditBroken
        expr: redlq_audit_exit_code >= 3
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The audit can't do its job

      - alert: RedisQueueAuditStopped
        expr: time() - redlq_audit_timestamp_seconds > 600 or absent(redlq_audit_timestamp_seconds)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The audit has stopped running
