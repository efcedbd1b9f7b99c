# Prometheus alerts for one cluster, over the /metrics of all its workers.
# See docs/deployment.md.

groups:
  - name: fangems
    rules:
      # A dead worker has no series, so a comparison with 0 would never fire.
      - alert: FangemsNoDispatcher
        expr: absent(fangems_dispatching == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No worker is dispatching. All are dead, or none can use both Postgres and Redis.

      - alert: FangemsTasksWaiting
        expr: max(fangems_queue_oldest_wait_seconds) > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A task has waited over ten minutes. The workers are too few, or all are on hard boards.

      # One loss stays in the window for 5 minutes, which is too short to fire.
      - alert: FangemsLosingTasks
        expr: sum(rate(fangems_lost_tasks_total[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Tasks keep being lost. Workers are dying, or Redis is evicting.

      - alert: FangemsCasesGivenUp
        expr: max(fangems_gave_up_cases) > 0
        for: 5m
        labels:
          severity: info
        annotations:
          summary: Some cases were given up. "fangems status BATCH" says why, and "fangems retry" tries again.
