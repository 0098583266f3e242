#!/usr/bin/env bash
# Stages an incident on a throwaway server and works through it, showing each command line.
# With the word console, it adds live traffic, and opens the console on the incident instead.
#
#   scripts/demo.sh PATH-TO-REDLQ [console]
set -euo pipefail

binary=${1:?usage: scripts/demo.sh PATH-TO-REDLQ [console]}
scripts=$(cd "$(dirname "$0")" && pwd)
server=${REDLQ_TEST_SERVER:-$(command -v redis-server || command -v valkey-server)}
PATH="$(cd "$(dirname "$binary")" && pwd):$(cd "$(dirname "$server")" && pwd):$PATH"
cli=$(command -v redis-cli || command -v valkey-cli)

folder=$(mktemp -d /tmp/redlq.XXXX)
"$server" --port 0 --unixsocket "$folder/redis.sock" --dir "$folder" --save '' >"$folder/server.log" &
server_pid=$!
trap 'kill "$server_pid" 2>/dev/null && wait "$server_pid"; rm -rf "$folder"' EXIT
cd "$folder"
unset REDLQ_CONFIG REDLQ_PROFILE REDLQ_PASSWORD REDISCLI_AUTH
export REDLQ_URL="unix://$folder/redis.sock" REDLQ_JOURNAL="$folder/journal.jsonl"

until [ -S redis.sock ]; do
    kill -0 "$server_pid" 2>/dev/null || { cat server.log >&2 && exit 1; }
    sleep 0.05
done

now=$(($(date +%s) * 1000))
minutes_ago() { echo $((now - $1 * 60000)); }
uuid() { printf '%08x-b31e-46fe-a58c-%012x' $(($1 * 2654435761 % 4294967296)) $(($1 * 7919)); }

# A plain consumer group. One entry keeps crashing its worker, and two were trimmed while pending.
stage_payments() {
    local start n
    start=$(minutes_ago 40)
    for n in {1..12}; do echo "XADD payments $start-$n order_id $((1000 + n)) amount 99.90"; done
    echo "XGROUP CREATE payments billing 0"
    echo "XREADGROUP GROUP billing worker-1 STREAMS payments >"
    for n in {4..11}; do echo "XACK payments billing $start-$n"; done
    echo "XCLAIM payments billing worker-2 0 $start-3 IDLE 900000 RETRYCOUNT 14 JUSTID"
    echo "XTRIM payments MAXLEN 10"
}

# babel_letter N MINUTES-AGO EXCEPTION ERROR
babel_letter() {
    local at
    at=$(minutes_ago "$2")
    printf "RPUSH orders.dlq '"
    printf '{"job":"urn:babel:orders:created","trace_id":"%s",' "$(uuid "$1")"
    printf '"data":{"order_id":%d,"amount":%d.90,"currency":"USD"},' $((1000 + $1)) $((19 + $1 % 80))
    printf '"meta":{"id":"%s","queue":"orders","lang":"python","schema_version":1,"created_at":%d},' \
        "$(uuid $(($1 + 1000)))" $((at - 9000))
    printf '"attempts":3,"dead_letter":{"reason":"failed","error":"%s","exception":"%s",' "$4" "$3"
    printf '"failed_at":%d,"original_queue":"orders","attempts":3,"lang":"python"}}' "$at"
    printf "'\n"
}

# BabelQueue: a gateway outage, over a trickle of bad orders.
stage_orders() {
    local n
    for n in {1..10}; do babel_letter "$n" $((130 - n * 9)) ValidationError "order $((1000 + n)) has no address"; done
    for n in {11..130}; do
        babel_letter "$n" $((36 - n / 4)) PaymentError "gateway timeout after $((30000 + n * 7 % 90)) ms"
    done
}

# eggai: one of two handlers gave up on three messages.
stage_shipping() {
    local source=shop.shipping handler=shop-print_label-1 n id
    local head='\x89BIN\r\n\x1a\n\x00\x01\x00\x00\x00\x12\x00\x00\x00\x34\x00\x01'
    head+='\x00\x0ccontent-type\x00\x10application/json'
    for n in "$handler" shop-send_email-1; do
        echo "XGROUP CREATE $source $n 0 MKSTREAM"
        echo "XGROUP CREATE $source.$n.retry $n-retry 0 MKSTREAM"
    done
    for n in 1 2 3; do
        id=$(minutes_ago $((20 - n)))-0
        printf 'XADD %s %s __data__ "%s' "$source.$handler.dlq" "$id" "$head"
        {
            printf '{"type":"parcel.ready","data":{"order_id":%d,"carrier":"DHL"},' $((900 + n))
            printf '"_retry_count":"0","_original_message_id":"%s",' "$(minutes_ago $((21 - n)))-0"
            printf '"_dlq_source":"%s","_dlq_handler":"%s",' "$source" "$handler"
            printf '"_dlq_at":"%s","_dlq_reason":"max_retries","_dlq_retries":"4"}\n' "$(iso_time "${id%???-0}")"
        } | sed 's/"/\\"/g; s/$/"/'
    done
}

# BullMQ: a mail provider turned eight jobs away until their attempts ran out.
stage_emails() {
    local n at
    echo "HSET bull:emails:meta version bullmq:5.81.6 opts.maxLenEvents 10000"
    for n in {1..8}; do
        at=$(minutes_ago $((12 - n)))
        printf "HSET bull:emails:%d name welcome data '{\"user_id\":%d}' opts '{\"attempts\":3}'" "$n" $((500 + n))
        printf ' timestamp %d atm 3 ats 3 finishedOn %d' $((at - 9000)) "$at"
        printf ' failedReason "SMTP 421: too many connections"\n'
        echo "ZADD bull:emails:failed $at $n"
    done
}

# Sidekiq: a tax service is down, and the jobs of three queues wait in back-off. None is dead yet.
stage_tax() {
    local n at queues=(invoices refunds reports) classes=(Invoice Refund Report)
    echo "SADD queues ${queues[*]}"
    for n in {1..90}; do
        at=$(($(minutes_ago $((30 - n / 3))) / 1000))
        printf "ZADD retry %d '" $((at + 3600))
        printf '{"class":"%sJob","queue":"%s","args":[%d],' "${classes[n % 3]}" "${queues[n % 3]}" $((18300 + n))
        printf '"jid":"%024x","retry":true,"retry_count":6,"retried_at":%d,' $((n * 2654435761 * 40503)) "$at"
        printf '"error_class":"Errno::ECONNREFUSED","error_message":"Connection refused by tax-%d.internal:443"}' $((n % 4))
        printf "'\n"
    done
}

# GNU date, else BSD date.
iso_time() { date -u -d "@$1" +%FT%T+00:00 2>/dev/null || date -u -r "$1" +%FT%T+00:00; }

{ stage_payments && stage_orders && stage_shipping && stage_emails && stage_tax; } | "$cli" -s redis.sock >/dev/null

cat >policy.toml <<'POLICY'
[plans.standard]
max_delivery_attempts = 5
ack_timeout = "2m"

[queues.payments]
plan = "standard"
dead_letter = "payments:dlq"

[dead_letters."payments:dlq"]
ttl = "14d"

[dead_letters."orders.dlq"]
ttl = "14d"
POLICY

# Plays BullMQ's workers, which are known by their connections' names, until the server is gone.
work() {
    local queue
    for queue in checkout exports thumbnails thumbnails; do
        {
            echo "CLIENT SETNAME bull:$(printf %s "$queue" | base64)"
            while sleep 1 && [ -S redis.sock ]; do echo PING; done
        } | "$cli" -s redis.sock &
    done
    while "$cli" -s redis.sock --eval "$scripts/demo.lua" , work; do sleep 1; done
}

if [ "${2:-}" = console ]; then
    "$cli" -s redis.sock -e --eval "$scripts/demo.lua" , stage >/dev/null
    work </dev/null >/dev/null 2>&1 &
    redlq console --config policy.toml
    exit
fi

if [ -t 1 ] && [ -z "${NO_COLOR:-}" ]; then bold=$'\e[1m' dim=$'\e[2m' plain=$'\e[0m'; else bold='' dim='' plain=''; fi

# step EXPECTED-EXIT COMMENT COMMAND-LINE
step() {
    local code=0
    printf '\n%s# %s%s\n%s$ %s%s\n' "$dim" "$2" "$plain" "$bold" "$3" "$plain"
    eval "$3" || code=$?
    [ "$code" = 0 ] || printf '%s(exit %d)%s\n' "$dim" "$code" "$plain"
    [ "$code" = "$1" ] || { echo "error: the demo expected exit $1" >&2 && exit 1; }
}

step 0 "The team keeps its dead-letter policy in one file." \
    "cat policy.toml"
step 0 "What is there, and which policy is in force?" \
    "redlq status --config policy.toml"
step 0 "What is failing on the whole server? Ninety of these jobs are still in back-off." \
    "redlq triage"
step 0 "What happened to order 18342?" \
    "redlq find 18342"
step 0 "The tax service is back. Run its jobs now, rather than an hour from now." \
    "redlq redrive --match '*' --state retrying --error 'Connection refused' --yes"
step 0 "A bad deploy left junk in a queue. Take it out, into an archive..." \
    "redlq purge reports --state waiting --type ReportJob --archive junk.jsonl --yes"
step 0 "...which is the undo." \
    "redlq restore junk.jsonl --yes"
step 2 "What is wrong with the payments stream? Exit 2 means critical." \
    "redlq audit payments"
step 0 "Carry out a remedy. Healthy entries are left alone." \
    "redlq repair orphans payments billing --yes"
step 0 "Why did 130 orders die?" \
    "redlq triage orders.dlq --limit 2"
step 0 "The gateway is back. See what a redrive of its victims would do..." \
    "redlq redrive orders.dlq --error 'gateway timeout' --dry-run"
step 0 "...and do it. The orders without an address stay." \
    "redlq redrive orders.dlq --error 'gateway timeout' --yes"
step 0 "eggai's binary envelopes are decoded too..." \
    "redlq triage shop.shipping.shop-print_label-1.dlq --limit 1"
step 0 "...and go back to the handler that failed, not to those that succeeded." \
    "redlq redrive shop.shipping.shop-print_label-1.dlq --yes"
step 0 "The dead jobs of BullMQ, Sidekiq, RQ and others are read the same way..." \
    "redlq triage bull:emails:failed --limit 1"
step 0 "...and go back with all their attempts." \
    "redlq redrive bull:emails:failed --yes"
step 0 "Who did what, for the incident report." \
    "redlq history"
