# UNTRIED: an API server takes this Job, but it has never run on a cluster.
#
# It measures each GPU node with one pod, and the first pod to see all the results runs
# `gpubench fleet`. That pod's log has the report, and the Job fails if it names a bad node.
#
# Set the values marked "yours". The image comes from the Dockerfile beside this file. Then:
#
#   kubectl create --filename kubernetes-job.yaml
apiVersion: batch/v1
kind: Job
metadata:
  generateName: gpubench-
spec:
  completions: &nodes 8  # yours: the number of GPU nodes
  parallelism: *nodes
  # A node gets one try, and its failure does not stop the others. Needs Kubernetes 1.29.
  completionMode: Indexed
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 3600
  template:
    metadata:
      labels:
        app: gpubench
    spec:
      restartPolicy: Never
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app: gpubench
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: gpubench-results  # yours: a claim with ReadWriteMany
      containers:
        - name: gpubench
          image: gpubench  # yours
          resources:
            limits:
              nvidia.com/gpu: 8  # yours: all of a node's, so that nothing else runs on them
          volumeMounts:
            - {name: results, mountPath: /results}
          env:
            - {name: NODES, value: "8"}  # yours: the same as completions
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - name: JOB
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
          command: [bash, -c]
          args:
            - |
              mkdir -p "$JOB/nodes" "$JOB/ended"
              # A container's own name is its pod's. A failure is in the file, for fleet to list.
              gpubench run all --device gpu --profile quick --host "$NODE" -o "$JOB/nodes/%h.json"
              status=$?
              touch "$JOB/ended/$NODE"

              # The pod stays, or one that is still waiting for a node would measure this one again.
              while ended=("$JOB"/ended/*) && ((${#ended[@]} < NODES)); do
                if ((SECONDS > 1800)); then
                  echo "error: only ${#ended[@]} of $NODES nodes have reported." >&2
                  status=1
                  break
                fi
                sleep 5
              done
              if mkdir "$JOB/report" 2>/dev/null; then
                gpubench fleet "$JOB/nodes" -o "$JOB/report/fleet.html" || status=$?
              fi
              exit "$status"
