# Prometheus alert rules for the files that gpubench writes with -o NAME.prom. List this file under
# rule_files in prometheus.yml. docs/monitoring.md describes the metrics.
groups:
  - name: gpubench
    rules:
      - alert: GpubenchHealthProblem
        expr: gpubench_problem == 1
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.host }} {{ $labels.device }} has the problem {{ $labels.id }}."
          description: "Run gpubench health on that node for the evidence and the next step."

      - alert: GpubenchGateFailed
        expr: gpubench_verdict{command="check", verdict="fail"} == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.host }} fails against its baseline."
          description: "gpubench_case_verdict names the cases, and gpubench_change_ratio their change."

      # A command that could not measure names no problem.
      - alert: GpubenchCouldNotJudge
        expr: gpubench_verdict{verdict="inconclusive"} == 1 or gpubench_run_complete == 0
        labels:
          severity: warning
        annotations:
          summary: "gpubench {{ $labels.command }} lacks evidence on {{ $labels.host }}."
          description: "Read the log of the job that runs it, and run gpubench doctor."

      # The collector serves the last file for ever, so a job that has stopped would look healthy.
      # Two days suit a daily job.
      - alert: GpubenchResultIsOld
        expr: time() - gpubench_run_timestamp_seconds > 2 * 86400
        labels:
          severity: warning
        annotations:
          summary: "gpubench {{ $labels.command }} has not finished on {{ $labels.host }} for two days."
          description: "Read the log of the job that runs it, and run gpubench doctor."
