rule_files:
  - redlq.rules.yml
evaluation_interval: 1m

tests:
  - name: A critical finding pages, but a large DLQ alone does not
    interval: 1m
    input_series:
      - series: redlq_findings{stream="orders", kind="orphaned-pel-entry", severity="critical"}
        values: 1x10
      - series: redlq_findings{stream="orders:dlq", kind="dead-letters", severity="critical"}
        values: 1x10
    alert_rule_test:
      - eval_time: 5m
        alertname: RedisQueueCritical
        exp_alerts:
          - exp_labels: {stream: orders, kind: orphaned-pel-entry, severity: critical}
            exp_annotations: {summary: orphaned-pel-entry on orders}

  - name: A dead letter alerts when it arrives, and not once it is parked
    interval: 1m
    input_series:
      - series: redlq_audit_exit_code
        values: 0x19 1x60
      - series: redlq_dead_letters{dlq="known"}
        values: 0x19 1x60
      - series: redlq_dead_letters{dlq="new"}
        values: _x20 1x60
      - series: redlq_dead_letters{dlq="parked"}
        values: 5x80
    alert_rule_test:
      - eval_time: 25m
        alertname: RedisQueueDeadLettersGrowing
        exp_alerts:
          - exp_labels: {dlq: known, severity: warning}
            exp_annotations: {summary: known has new dead letters}
          - exp_labels: {dlq: new, severity: warning}
            exp_annotations: {summary: new has new dead letters}
      - eval_time: 5m
        alertname: RedisQueueDeadLettersGrowing
      - eval_time: 40m
        alertname: RedisQueueDeadLettersGrowing

  - name: Delay and missing workers alert with the severity of their finding
    interval: 1m
    input_series:
      - series: redlq_findings{stream="orders", kind="queue-delay", severity="warning"}
        values: 1x10
      - series: redlq_findings{stream="queue:mail", kind="no-worker", severity="critical"}
        values: 1x10
    alert_rule_test:
      - eval_time: 2m
        alertname: RedisQueueNoWorker
      - eval_time: 6m
        alertname: RedisQueueDelayed
        exp_alerts:
          - exp_labels: {stream: orders, kind: queue-delay, severity: warning}
            exp_annotations: {summary: Messages wait too long in orders}
      - eval_time: 6m
        alertname: RedisQueueNoWorker
        exp_alerts:
          - exp_labels: {stream: "queue:mail", kind: no-worker, severity: critical}
            exp_annotations: {summary: "Nothing takes from queue:mail"}

  - name: Retries, stuck work and memory alert once each, and information does not
    interval: 1m
    input_series:
      - series: redlq_findings{stream="queue:mail", kind="retrying-jobs", severity="critical"}
        values: 1x20
      - series: redlq_findings{stream="rq:deferred:mail", kind="blocked-jobs", severity="warning"}
        values: 1x20
      - series: redlq_findings{stream="celery", kind="redelivered-jobs", severity="info"}
        values: 1x20
      - series: redlq_findings{stream="bull:mail:completed", kind="kept-jobs", severity="info"}
        values: 1x20
      - series: redlq_findings{kind="memory-pressure", severity="critical"}
        values: 1x20
    alert_rule_test:
      - eval_time: 16m
        alertname: RedisQueueCritical
      - eval_time: 16m
        alertname: RedisQueueRetrying
        exp_alerts:
          - exp_labels: {stream: "queue:mail", kind: retrying-jobs, severity: critical}
            exp_annotations: {summary: "Many jobs of queue:mail have failed, and wait for their next try"}
      - eval_time: 10m
        alertname: RedisQueueStuck
      - eval_time: 16m
        alertname: RedisQueueStuck
        exp_alerts:
          - exp_labels: {stream: "rq:deferred:mail", kind: blocked-jobs, severity: warning}
            exp_annotations: {summary: "blocked-jobs on rq:deferred:mail"}
      - eval_time: 16m
        alertname: RedisQueueMemory
        exp_alerts:
          - exp_labels: {kind: memory-pressure, severity: critical}
            exp_annotations: {summary: "The server is filling up: memory-pressure"}

  - name: One audit that fails or stops is seen beside one that works
    interval: 1m
    input_series:
      - series: redlq_audit_exit_code{check="good"}
        values: 0x30
      - series: redlq_audit_exit_code{check="failing"}
        values: 3x30
      - series: redlq_audit_timestamp_seconds{check="good"}
        values: 0+60x30
      - series: redlq_audit_timestamp_seconds{check="stopped"}
        values: 0x30
    alert_rule_test:
      - eval_time: 20m
        alertname: RedisQueueAuditBroken
        exp_alerts:
          - exp_labels: {check: failing, severity: critical}
            exp_annotations: {summary: "The audit can't do its job"}
      - eval_time: 20m
        alertname: RedisQueueAuditStopped
        exp_alerts:
          - exp_labels: {check: stopped, severity: critical}
            exp_annotations: {summary: The audit has stopped running}

  - name: An audit that has never run is seen
    interval: 1m
    alert_rule_test:
      - eval_time: 10m
        alertname: RedisQueueAuditStopped
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The audit has stopped running}
