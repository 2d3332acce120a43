# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy service raises nothing, whatever mistakes its callers make
    interval: 1m
    input_series:
      - {series: 'makeready_role{role="recommend"}', values: 1x90}
      - {series: 'makeready_role{role="catalogue"}', values: 1x90}
      - {series: 'makeready_role{role="gpu"}', values: 1x90}
      - {series: 'makeready_role{role="news"}', values: 1x90}
      - {series: 'makeready_role{role="http"}', values: 1x90}
      - {series: makeready_store_up, values: 1x88 0 1}
      - {series: makeready_broker_up, values: 1x90}
      - {series: 'makeready_queue_depth{queue="recommend"}', values: 0x88 3 1}
      - {series: 'makeready_queue_depth{queue="gpu"}', values: 100x90}
      - {series: 'makeready_task_seconds_count{task="makeready.revive_jobs"}', values: 0+12x90}
      - {series: 'makeready_task_seconds_count{task="makeready.recommend"}', values: 0+100x90}
      - {series: 'makeready_task_seconds_bucket{task="makeready.recommend",le="0.1"}', values: 0+100x90}
      - {series: 'makeready_task_seconds_bucket{task="makeready.recommend",le="+Inf"}', values: 0+100x90}
      - {series: 'makeready_task_errors_total{task="makeready.recommend",code="invalid_request"}', values: 0+50x90}
      - {series: 'makeready_served_unconfirmed_seconds{catalogue="north"}', values: 0.2x90}
      - {series: 'makeready_unpublished{catalogue="north"}', values: 0x80 1x9}
      - {series: 'makeready_uses_uncounted_seconds{catalogue="north"}', values: 15x90}
      - {series: 'makeready_night_success_timestamp_seconds{catalogue="north"}', values: -80000x90}
      - {series: 'makeready_job_failed{catalogue="north",kind="train"}', values: 1x90}
      - {series: 'makeready_job_end_timestamp_seconds{catalogue="north",kind="train"}', values: -90000x90}
      - {series: 'makeready_job_open_seconds{catalogue="north",kind="train"}', values: 0+60x90}
      - {series: 'makeready_damaged{catalogue="north"}', values: 0x85 1 0x3}
      - {series: 'makeready_model_accuracy{catalogue="north",pairs="wide"}', values: 0.97x90}
      - {series: 'makeready_model_accuracy{catalogue="north",pairs="close"}', values: 0.7x90}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[90m])', eval_time: 90m, exp_samples: []}

  - name: dead workers are named, and so are the queues that they leave
    interval: 1m
    input_series:
      - {series: 'makeready_role{role="recommend"}', values: 1 stale}
      - {series: 'makeready_role{role="gpu"}', values: 1 stale}
      - {series: 'makeready_role{role="catalogue"}', values: 1x15}
      - {series: 'makeready_role{role="news"}', values: 1x15}
      - {series: 'makeready_role{role="http"}', values: 1x15}
      - {series: 'makeready_queue_depth{queue="recommend"}', values: 0+5x15}
      - {series: 'makeready_queue_depth{queue="catalogue"}', values: 0+50x15}
      - {series: 'makeready_task_seconds_count{task="makeready.revive_jobs"}', values: 7x15}
    promql_expr_test:
      - expr: count without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="RequestsUnserved",role="recommend"}', value: 1}
          - {labels: '{alertname="RequestsWaiting"}', value: 1}
          - {labels: '{alertname="WorkerMissing",role="gpu"}', value: 1}
          - {labels: '{alertname="QueueStuck",queue="catalogue"}', value: 1}
          - {labels: '{alertname="ScheduleStopped"}', value: 1}

  - name: a store that is down raises one alert, and its effects come out only if they outlast it
    interval: 1m
    input_series:
      - {series: 'makeready_store_up{instance="a"}', values: 0x10 1x10}
      - {series: 'makeready_store_up{instance="b"}', values: 1x20}
      - {series: 'makeready_served_unconfirmed_seconds{catalogue="north"}', values: 0+60x20}
      - {series: 'makeready_news_unconfirmed_seconds{catalogue="south"}', values: 0+60x20}
      - {series: 'makeready_task_seconds_count{task="makeready.record_use"}', values: 0+10x20}
      - {series: 'makeready_task_errors_total{task="makeready.record_use",code="unavailable"}', values: 0+10x20}
    promql_expr_test:
      - expr: &besides_absence >
          count without (alertstate, severity) (ALERTS{alertstate="firing",role=""})
        eval_time: 10m
        exp_samples: [{labels: '{alertname="StoreDown"}', value: 1}]
      - expr: *besides_absence
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TasksFailing",task="makeready.record_use"}', value: 1}
          - {labels: '{alertname="VersionStale",catalogue="north"}', value: 1}
          - {labels: '{alertname="VersionStale",catalogue="south"}', value: 1}

  - name: Redis down, and slow requests
    interval: 1m
    input_series:
      - {series: makeready_broker_up, values: 0x15}
      - {series: 'makeready_task_seconds_bucket{task="http.recommend",le="0.25"}', values: 0+90x15}
      - {series: 'makeready_task_seconds_bucket{task="http.recommend",le="1"}', values: 0+100x15}
      - {series: 'makeready_task_seconds_bucket{task="http.recommend",le="+Inf"}', values: 0+100x15}
    promql_expr_test:
      - expr: *besides_absence
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="RedisDown"}', value: 1}
          - {labels: '{alertname="RequestsSlow",task="http.recommend"}', value: 1}

  - name: a neglected catalogue raises each alert once, however many workers report it
    interval: 1m
    input_series:
      - {series: 'makeready_unpublished{catalogue="north",instance="a"}', values: 1x70}
      - {series: 'makeready_unpublished{catalogue="north",instance="b"}', values: 1x70}
      - {series: 'makeready_uses_uncounted_seconds{catalogue="north"}', values: 0+60x70}
      - {series: 'makeready_night_success_timestamp_seconds{catalogue="north"}', values: -94000x70}
      - {series: 'makeready_job_failed{catalogue="north",kind="night"}', values: 1x70}
      - {series: 'makeready_job_end_timestamp_seconds{catalogue="north",kind="night"}', values: 60x70}
      - {series: 'makeready_job_open_seconds{catalogue="north",kind="train"}', values: 20000+60x70}
      - {series: 'makeready_damaged{catalogue="north"}', values: 1x60 0 1x4 0 1x3}
      - {series: 'makeready_model_accuracy{catalogue="north",pairs="wide"}', values: 0.8x70}
    promql_expr_test:
      - expr: *besides_absence
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="ChangesUnpublished",catalogue="north"}', value: 1}
          - {labels: '{alertname="UsesUncounted",catalogue="north"}', value: 1}
          - {labels: '{alertname="NightMissed",catalogue="north"}', value: 1}
          - {labels: '{alertname="JobFailed",catalogue="north",kind="night"}', value: 1}
          - {labels: '{alertname="JobStuck",catalogue="north",kind="train"}', value: 1}
          - {labels: '{alertname="StoreDamaged",catalogue="north"}', value: 1}
          - {labels: '{alertname="ModelInaccurate",catalogue="north"}', value: 1}
