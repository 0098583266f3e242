# redlq as a monitor. First give it a Redis user that can only read:
#
#   ACL SETUSER redlq on >PASSWORD ~* +select +time +info +scan +type +pttl +get +llen +lrange
#     +hget +hmget +hgetall +hexists +hlen +hscan +hstrlen +scard +sismember +srandmember
#     +zcard +zcount +zrange +zrangebyscore +xinfo +xlen +xpending +xrange +xrevrange
#     +client|list +memory|usage +object|idletime +cluster|slots +asking +strlen +dbsize
#
# Then put its password in a secret, set the image and REDLQ_URL below, and apply this file:
#
#   kubectl create secret generic redlq --from-file=password=FILE
apiVersion: apps/v1
kind: Deployment
metadata:
  name: redlq
  labels: &labels
    app.kubernetes.io/name: redlq
spec:
  replicas: 1
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9469"
    spec:
      automountServiceAccountToken: false
      # Without this, a service called redlq would set variables named REDLQ_….
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: redlq
          # An image of your own, whose entry point is the binary.
          image: redlq:local
          args:
            - audit
            - --match=*
            - --dlq-since=24h
            - --every=30s
            - --listen=0.0.0.0:9469
            - --user=redlq
            - --password-file=/etc/redlq/password
          env:
            - name: REDLQ_URL
              value: redis://redis:6379/0
          ports:
            - name: metrics
              containerPort: 9469
          # /healthz fails while Redis is down, which no restart would mend.
          livenessProbe:
            tcpSocket:
              port: metrics
          readinessProbe:
            httpGet:
              path: /healthz
              port: metrics
          resources:
            requests:
              cpu: 10m
              memory: 48Mi
            limits:
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: password
              mountPath: /etc/redlq
              readOnly: true
      volumes:
        - name: password
          secret:
            secretName: redlq
            # This is 0440.
            defaultMode: 288
---
apiVersion: v1
kind: Service
metadata:
  name: redlq
  labels: &labels
    app.kubernetes.io/name: redlq
spec:
  selector: *labels
  # A monitor whose audit has failed must still be scraped.
  publishNotReadyAddresses: true
  ports:
    - name: metrics
      port: 9469
      targetPort: metrics
