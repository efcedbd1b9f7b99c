# scripts/check-alerts runs these with promtool. A series has a value for each minute.

rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: every worker dies
    interval: 1m
    input_series:
      - {series: 'fangems_dispatching{instance="a"}', values: 1x5 stale}
      - {series: 'fangems_dispatching{instance="b"}', values: 0x5 stale}
    alert_rule_test:
      - {alertname: FangemsNoDispatcher, eval_time: 5m}
      - alertname: FangemsNoDispatcher
        eval_time: 8m
        exp_alerts: &no-dispatcher
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No worker is dispatching. All are dead, or none can use both Postgres and Redis.
      - {alertname: FangemsNoDispatcher, eval_time: 60m, exp_alerts: *no-dispatcher}

  - name: the workers live, and none dispatches
    interval: 1m
    input_series:
      - {series: 'fangems_dispatching{instance="a"}', values: 1x5 0x10}
      - {series: 'fangems_dispatching{instance="b"}', values: 0x16}
    alert_rule_test:
      - {alertname: FangemsNoDispatcher, eval_time: 8m, exp_alerts: *no-dispatcher}

  - name: another worker takes over
    interval: 1m
    input_series:
      - {series: 'fangems_dispatching{instance="a"}', values: 1x5 stale}
      - {series: 'fangems_dispatching{instance="b"}', values: 0x6 1x10}
    alert_rule_test:
      - {alertname: FangemsNoDispatcher, eval_time: 6m}
      - {alertname: FangemsNoDispatcher, eval_time: 10m}

  - name: the oldest task keeps waiting
    interval: 1m
    input_series:
      - {series: 'fangems_queue_oldest_wait_seconds{instance="a"}', values: 0+60x20}
      - {series: 'fangems_queue_oldest_wait_seconds{instance="b"}', values: 0+60x20}
    alert_rule_test:
      - {alertname: FangemsTasksWaiting, eval_time: 10m}
      - alertname: FangemsTasksWaiting
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A task has waited over ten minutes. The workers are too few, or all are on hard boards.

  - name: tasks are lost once, and later again and again
    interval: 1m
    input_series:
      - {series: 'fangems_lost_tasks_total{instance="a"}', values: 0 8x19 9+1x20}
    alert_rule_test:
      - {alertname: FangemsLosingTasks, eval_time: 4m}
      - {alertname: FangemsLosingTasks, eval_time: 12m}
      - alertname: FangemsLosingTasks
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Tasks keep being lost. Workers are dying, or Redis is evicting.

  - name: cases are given up, and then retried
    interval: 1m
    input_series:
      - {series: 'fangems_gave_up_cases{instance="a"}', values: 0 2x9 0x5}
    alert_rule_test:
      - alertname: FangemsCasesGivenUp
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: Some cases were given up. "fangems status BATCH" says why, and "fangems retry" tries again.
      - {alertname: FangemsCasesGivenUp, eval_time: 12m}
