# docs/operations.md says what to do about each. `page`: editors are affected now. `ticket`: they will be.
groups:
  - name: requests
    rules:
      - alert: RequestsUnserved
        expr: absent(makeready_role{role="recommend"}) or absent(makeready_role{role="http"})
        for: 1m
        labels: {severity: page}
        annotations: {summary: "No {{ $labels.role }} process answers"}

      - alert: RequestsWaiting
        expr: max(makeready_queue_depth{queue="recommend"}) > 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Requests wait in the recommend queue"}

      - alert: RequestsSlow
        expr: >
          histogram_quantile(0.99, sum by (task, le) (
            rate(makeready_task_seconds_bucket{task=~"(makeready|http)[.]recommend"}[5m]))) > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "One {{ $labels.task }} in a hundred takes over 250 ms"}

      - alert: TasksFailing
        expr: >
          sum by (task) (rate(makeready_task_errors_total{code=~"failed|unavailable|corrupt|incompatible"}[5m]))
          / sum by (task) (rate(makeready_task_seconds_count[5m])) > 0.05
          unless on () min(makeready_store_up) == 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Over 5% of {{ $labels.task }} fail"}

      - alert: VersionStale
        expr: >
          max by (catalogue) (
            makeready_served_unconfirmed_seconds > 120 or makeready_news_unconfirmed_seconds > 120)
          unless on () min(makeready_store_up) == 0
        for: 2m
        labels: {severity: ticket}
        annotations: {summary: "A process cannot load the current version of {{ $labels.catalogue }}"}

  - name: servers
    rules:
      - alert: RedisDown
        expr: min(makeready_broker_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Redis does not answer"}

      - alert: StoreDown
        expr: min(makeready_store_up) == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "The store does not answer"}

      - alert: WorkerMissing
        expr: >
          absent(makeready_role{role="catalogue"}) or absent(makeready_role{role="gpu"})
          or absent(makeready_role{role="news"})
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "No {{ $labels.role }} worker answers"}

      - alert: QueueStuck
        expr: max by (queue) (makeready_queue_depth{queue=~"catalogue|news"}) > 20
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Messages pile up in the {{ $labels.queue }} queue"}

      - alert: ScheduleStopped
        expr: >
          count(makeready_role{role="catalogue"})
          unless sum(rate(makeready_task_seconds_count{task="makeready.revive_jobs"}[2m])) > 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Periodic jobs are not running"}

  - name: catalogues
    rules:
      - alert: ChangesUnpublished
        expr: max by (catalogue) (makeready_unpublished) == 1
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "Changes to {{ $labels.catalogue }} are stored but not served"}

      - alert: UsesUncounted
        expr: max by (catalogue) (makeready_uses_uncounted_seconds) > 300
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Uses in {{ $labels.catalogue }} do not reach the ratings"}

      - alert: NightMissed
        # The longest day has 25 hours.
        expr: time() - max by (catalogue) (makeready_night_success_timestamp_seconds) > 26 * 3600
        for: 1h
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.catalogue }} has missed its nightly run"}

      - alert: JobFailed
        expr: >
          max by (catalogue, kind) (
            makeready_job_failed == 1 and time() - makeready_job_end_timestamp_seconds < 24 * 3600)
        labels: {severity: ticket}
        annotations: {summary: "The last {{ $labels.kind }} of {{ $labels.catalogue }} failed"}

      - alert: JobStuck
        expr: max by (catalogue, kind) (makeready_job_open_seconds) > 6 * 3600
        labels: {severity: ticket}
        annotations: {summary: "A {{ $labels.kind }} of {{ $labels.catalogue }} has been open for six hours"}

      - alert: StoreDamaged
        # A repair clears the report while it runs, and a failed one is tried again every five minutes.
        expr: max by (catalogue) (avg_over_time(makeready_damaged[5m])) > 0.5
        for: 10m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.catalogue }} has damage that repair has not mended"}

      - alert: ModelInaccurate
        expr: min by (catalogue) (makeready_model_accuracy{pairs="wide"}) < 0.85
        labels: {severity: ticket}
        annotations: {summary: "The model of {{ $labels.catalogue }} tells alike from unlike layouts poorly"}
