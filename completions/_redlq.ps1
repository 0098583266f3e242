
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'redlq' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'redlq'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'redlq' {
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'List queues and DLQs with their depth, groups and the policy in force (read-only)')
            [CompletionResult]::new('audit', 'audit', [CompletionResultType]::ParameterValue, 'Find what is wrong with consumer groups and DLQs, and what fixes it (read-only)')
            [CompletionResult]::new('triage', 'triage', [CompletionResultType]::ParameterValue, 'Explain what is in a dead-letter queue, and why (read-only)')
            [CompletionResult]::new('redrive', 'redrive', [CompletionResultType]::ParameterValue, 'Send dead letters back for a clean run, oldest first, each exactly once')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Carry out an audit''s remedy, re-checking each entry as it is written')
            [CompletionResult]::new('purge', 'purge', [CompletionResultType]::ParameterValue, 'Delete dead letters, saving them to an archive file first')
            [CompletionResult]::new('restore', 'restore', [CompletionResultType]::ParameterValue, 'Put the entries of an archive file back into their DLQ')
            [CompletionResult]::new('enforce', 'enforce', [CompletionResultType]::ParameterValue, 'Apply the policy file: redelivery, dead-lettering, expiry and retention')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell completion script')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'redlq;status' {
            [CompletionResult]::new('--match', '--match', [CompletionResultType]::ParameterName, 'Scan for streams and lists whose keys match (repeatable)')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;audit' {
            [CompletionResult]::new('--stream', '--stream', [CompletionResultType]::ParameterName, 'The same as a STREAM argument (repeatable)')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'Audit only this group of one of the named streams (repeatable)')
            [CompletionResult]::new('--match', '--match', [CompletionResultType]::ParameterName, 'Scan for streams and DLQs whose keys match (repeatable)')
            [CompletionResult]::new('--dlq', '--dlq', [CompletionResultType]::ParameterName, 'Check the depth of this dead-letter queue (repeatable)')
            [CompletionResult]::new('--dlq-since', '--dlq-since', [CompletionResultType]::ParameterName, 'Count only dead letters newer than this: 24h (ago), 2026-12-25 or RFC 3339')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'Leave out these kinds of finding (repeatable, or separated by commas)')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity that gives an exit code other than 0')
            [CompletionResult]::new('--stale-after', '--stale-after', [CompletionResultType]::ParameterName, 'A pending entry idle this long is stale [default: 60s]')
            [CompletionResult]::new('--stale-after-seconds', '--stale-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--dead-consumer-after', '--dead-consumer-after', [CompletionResultType]::ParameterName, 'A consumer idle this long may be dead [default: 5m]')
            [CompletionResult]::new('--dead-consumer-after-seconds', '--dead-consumer-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--poison-threshold', '--poison-threshold', [CompletionResultType]::ParameterName, 'A pending entry delivered more often than this is poison [default: 5]')
            [CompletionResult]::new('--lag-warn', '--lag-warn', [CompletionResultType]::ParameterName, 'Unread entries that make a warning [default: 1000]')
            [CompletionResult]::new('--lag-critical', '--lag-critical', [CompletionResultType]::ParameterName, 'Unread entries that are critical [default: 10000]')
            [CompletionResult]::new('--pel-warn', '--pel-warn', [CompletionResultType]::ParameterName, 'Pending entries that make a warning [default: 1000]')
            [CompletionResult]::new('--pel-critical', '--pel-critical', [CompletionResultType]::ParameterName, 'Pending entries that are critical [default: 10000]')
            [CompletionResult]::new('--dlq-warn', '--dlq-warn', [CompletionResultType]::ParameterName, 'Dead letters that make a warning [default: 1]')
            [CompletionResult]::new('--dlq-critical', '--dlq-critical', [CompletionResultType]::ParameterName, 'Dead letters that are critical [default: 1000]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--outfile', '--outfile', [CompletionResultType]::ParameterName, 'Write the result to this file, atomically, instead of printing it')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--must-exist', '--must-exist', [CompletionResultType]::ParameterName, 'Fail if a DLQ''s key is missing, instead of taking it as empty')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print nothing when the exit code is 0, for cron')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print nothing when the exit code is 0, for cron')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;triage' {
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'How many of the newest entries to show [default: 10]; jsonl and csv give all, oldest first, unless this is set')
            [CompletionResult]::new('--group-by', '--group-by', [CompletionResultType]::ParameterName, 'Group by a jq program''s result instead of by cause, like .payload.tenant')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'The entry''s id, as triage shows it')
            [CompletionResult]::new('--message-id', '--message-id', [CompletionResultType]::ParameterName, 'The message''s own id')
            [CompletionResult]::new('--cause', '--cause', [CompletionResultType]::ParameterName, 'A cause, as triage shows it')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'The recorded reason, like max_retries or failed')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'The queue that it came from')
            [CompletionResult]::new('--handler', '--handler', [CompletionResultType]::ParameterName, 'The handler or group that failed')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'The message''s type')
            [CompletionResult]::new('--error', '--error', [CompletionResultType]::ParameterName, 'A pattern in the error''s text')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Failed at or after: 2h (ago), 2026-12-25, ''2026-12-25 14:00'' (local) or RFC 3339')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Failed at or before')
            [CompletionResult]::new('--older-than', '--older-than', [CompletionResultType]::ParameterName, 'Failed at or before')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'A jq condition on the entry''s JSON, like ''.payload.amount > 100''')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'Read every entry in this format instead of detecting it')
            [CompletionResult]::new('--field', '--field', [CompletionResultType]::ParameterName, 'Name a home-made layout''s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, type, trace_id')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--must-exist', '--must-exist', [CompletionResultType]::ParameterName, 'Fail if the DLQ''s key is missing, instead of taking it as empty')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;redrive' {
            [CompletionResult]::new('--max', '--max', [CompletionResultType]::ParameterName, 'Move at most this many')
            [CompletionResult]::new('--max-redrives', '--max-redrives', [CompletionResultType]::ParameterName, 'Skip a message that was re-driven this often under this flag in the last 30 days')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'Publish here instead of where each entry came from')
            [CompletionResult]::new('--to-group', '--to-group', [CompletionResultType]::ParameterName, 'Instead make the original entry pending again for this group alone; only a consumer that reclaims sees it')
            [CompletionResult]::new('--strip', '--strip', [CompletionResultType]::ParameterName, 'Drop a key, field or header (repeatable)')
            [CompletionResult]::new('--unwrap', '--unwrap', [CompletionResultType]::ParameterName, 'Publish the message that is wrapped at this path, like payload; archives the originals')
            [CompletionResult]::new('--transform', '--transform', [CompletionResultType]::ParameterName, 'Rewrite the payload with a jq program; archives the originals')
            [CompletionResult]::new('--rate', '--rate', [CompletionResultType]::ParameterName, 'At most this many messages a second, evenly spread')
            [CompletionResult]::new('--canary', '--canary', [CompletionResultType]::ParameterName, 'Move this many, watch, and go on only if the consumers finished them')
            [CompletionResult]::new('--max-backlog', '--max-backlog', [CompletionResultType]::ParameterName, 'Wait while the destination holds this many unfinished messages [default: 1000 for an eggai retry stream, else none]')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'How long to watch a canary, or to wait for consumers that finish nothing')
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Save each original to this new file before it leaves the DLQ')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'The entry''s id, as triage shows it')
            [CompletionResult]::new('--message-id', '--message-id', [CompletionResultType]::ParameterName, 'The message''s own id')
            [CompletionResult]::new('--cause', '--cause', [CompletionResultType]::ParameterName, 'A cause, as triage shows it')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'The recorded reason, like max_retries or failed')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'The queue that it came from')
            [CompletionResult]::new('--handler', '--handler', [CompletionResultType]::ParameterName, 'The handler or group that failed')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'The message''s type')
            [CompletionResult]::new('--error', '--error', [CompletionResultType]::ParameterName, 'A pattern in the error''s text')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Failed at or after: 2h (ago), 2026-12-25, ''2026-12-25 14:00'' (local) or RFC 3339')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Failed at or before')
            [CompletionResult]::new('--older-than', '--older-than', [CompletionResultType]::ParameterName, 'Failed at or before')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'A jq condition on the entry''s JSON, like ''.payload.amount > 100''')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'Read every entry in this format instead of detecting it')
            [CompletionResult]::new('--field', '--field', [CompletionResultType]::ParameterName, 'Name a home-made layout''s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, type, trace_id')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--include-poison', '--include-poison', [CompletionResultType]::ParameterName, 'Also re-publish poison entries, as their exact original bytes')
            [CompletionResult]::new('--take-unread', '--take-unread', [CompletionResultType]::ParameterName, 'Also take entries that the DLQ''s own consumer groups have not finished')
            [CompletionResult]::new('--dedupe', '--dedupe', [CompletionResultType]::ParameterName, 'Publish one of each set of identical messages, and ack the rest')
            [CompletionResult]::new('--fail-if-empty', '--fail-if-empty', [CompletionResultType]::ParameterName, 'Exit 4 when nothing is selected')
            [CompletionResult]::new('--fan-out', '--fan-out', [CompletionResultType]::ParameterName, 'Allow a stream with several consumer groups, all of which get the message')
            [CompletionResult]::new('--create', '--create', [CompletionResultType]::ParameterName, 'Allow a destination that does not exist')
            [CompletionResult]::new('--bypass', '--bypass', [CompletionResultType]::ParameterName, 'Add the header bq-replay-bypass, so that handlers skip side effects that already fired')
            [CompletionResult]::new('--keep-dead-letter', '--keep-dead-letter', [CompletionResultType]::ParameterName, 'Keep the dead-letter metadata; the retry budget is still reset')
            [CompletionResult]::new('--no-archive', '--no-archive', [CompletionResultType]::ParameterName, 'Save nothing, even where the default is a new file in the current folder')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--must-exist', '--must-exist', [CompletionResultType]::ParameterName, 'Fail if the DLQ''s key is missing, instead of taking it as empty')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;repair' {
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('orphans', 'orphans', [CompletionResultType]::ParameterValue, 'Ack pending entries that were trimmed or deleted')
            [CompletionResult]::new('poison', 'poison', [CompletionResultType]::ParameterValue, 'Set entries that were delivered too often aside in a DLQ, and ack them')
            [CompletionResult]::new('stale', 'stale', [CompletionResultType]::ParameterValue, 'Hand stale pending entries to another consumer, or publish them again')
            [CompletionResult]::new('consumers', 'consumers', [CompletionResultType]::ParameterValue, 'Delete idle consumers that hold nothing')
            [CompletionResult]::new('reservations', 'reservations', [CompletionResultType]::ParameterValue, 'Finish, or give back, an interrupted move')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'redlq;repair;orphans' {
            [CompletionResult]::new('--stale-after', '--stale-after', [CompletionResultType]::ParameterName, 'A pending entry idle this long is stale [default: 60s]')
            [CompletionResult]::new('--stale-after-seconds', '--stale-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--dead-consumer-after', '--dead-consumer-after', [CompletionResultType]::ParameterName, 'A consumer idle this long may be dead [default: 5m]')
            [CompletionResult]::new('--dead-consumer-after-seconds', '--dead-consumer-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--poison-threshold', '--poison-threshold', [CompletionResultType]::ParameterName, 'A pending entry delivered more often than this is poison [default: 5]')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;repair;poison' {
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The DLQ [default: the policy''s, else STREAM:dlq]')
            [CompletionResult]::new('--stale-after', '--stale-after', [CompletionResultType]::ParameterName, 'A pending entry idle this long is stale [default: 60s]')
            [CompletionResult]::new('--stale-after-seconds', '--stale-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--dead-consumer-after', '--dead-consumer-after', [CompletionResultType]::ParameterName, 'A consumer idle this long may be dead [default: 5m]')
            [CompletionResult]::new('--dead-consumer-after-seconds', '--dead-consumer-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--poison-threshold', '--poison-threshold', [CompletionResultType]::ParameterName, 'A pending entry delivered more often than this is poison [default: 5]')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;repair;stale' {
            [CompletionResult]::new('--consumer', '--consumer', [CompletionResultType]::ParameterName, 'Only the entries that this consumer holds (repeatable)')
            [CompletionResult]::new('--claim-to', '--claim-to', [CompletionResultType]::ParameterName, 'Hand them to this consumer, which must read its own pending entries')
            [CompletionResult]::new('--stale-after', '--stale-after', [CompletionResultType]::ParameterName, 'A pending entry idle this long is stale [default: 60s]')
            [CompletionResult]::new('--stale-after-seconds', '--stale-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--dead-consumer-after', '--dead-consumer-after', [CompletionResultType]::ParameterName, 'A consumer idle this long may be dead [default: 5m]')
            [CompletionResult]::new('--dead-consumer-after-seconds', '--dead-consumer-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--poison-threshold', '--poison-threshold', [CompletionResultType]::ParameterName, 'A pending entry delivered more often than this is poison [default: 5]')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--requeue', '--requeue', [CompletionResultType]::ParameterName, 'Publish them again, and ack the old ones')
            [CompletionResult]::new('--fan-out', '--fan-out', [CompletionResultType]::ParameterName, 'Allow --requeue on a stream with several groups, all of which get the message')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;repair;consumers' {
            [CompletionResult]::new('--stale-after', '--stale-after', [CompletionResultType]::ParameterName, 'A pending entry idle this long is stale [default: 60s]')
            [CompletionResult]::new('--stale-after-seconds', '--stale-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--dead-consumer-after', '--dead-consumer-after', [CompletionResultType]::ParameterName, 'A consumer idle this long may be dead [default: 5m]')
            [CompletionResult]::new('--dead-consumer-after-seconds', '--dead-consumer-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--poison-threshold', '--poison-threshold', [CompletionResultType]::ParameterName, 'A pending entry delivered more often than this is poison [default: 5]')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;repair;reservations' {
            [CompletionResult]::new('--stale-after', '--stale-after', [CompletionResultType]::ParameterName, 'A pending entry idle this long is stale [default: 60s]')
            [CompletionResult]::new('--stale-after-seconds', '--stale-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--dead-consumer-after', '--dead-consumer-after', [CompletionResultType]::ParameterName, 'A consumer idle this long may be dead [default: 5m]')
            [CompletionResult]::new('--dead-consumer-after-seconds', '--dead-consumer-after-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--poison-threshold', '--poison-threshold', [CompletionResultType]::ParameterName, 'A pending entry delivered more often than this is poison [default: 5]')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--abort', '--abort', [CompletionResultType]::ParameterName, 'Give the entries back, unless they have been published already')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;repair;help' {
            [CompletionResult]::new('orphans', 'orphans', [CompletionResultType]::ParameterValue, 'Ack pending entries that were trimmed or deleted')
            [CompletionResult]::new('poison', 'poison', [CompletionResultType]::ParameterValue, 'Set entries that were delivered too often aside in a DLQ, and ack them')
            [CompletionResult]::new('stale', 'stale', [CompletionResultType]::ParameterValue, 'Hand stale pending entries to another consumer, or publish them again')
            [CompletionResult]::new('consumers', 'consumers', [CompletionResultType]::ParameterValue, 'Delete idle consumers that hold nothing')
            [CompletionResult]::new('reservations', 'reservations', [CompletionResultType]::ParameterValue, 'Finish, or give back, an interrupted move')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'redlq;repair;help;orphans' {
            break
        }
        'redlq;repair;help;poison' {
            break
        }
        'redlq;repair;help;stale' {
            break
        }
        'redlq;repair;help;consumers' {
            break
        }
        'redlq;repair;help;reservations' {
            break
        }
        'redlq;repair;help;help' {
            break
        }
        'redlq;purge' {
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Save each original to this new file before it leaves the DLQ')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'The entry''s id, as triage shows it')
            [CompletionResult]::new('--message-id', '--message-id', [CompletionResultType]::ParameterName, 'The message''s own id')
            [CompletionResult]::new('--cause', '--cause', [CompletionResultType]::ParameterName, 'A cause, as triage shows it')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'The recorded reason, like max_retries or failed')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'The queue that it came from')
            [CompletionResult]::new('--handler', '--handler', [CompletionResultType]::ParameterName, 'The handler or group that failed')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'The message''s type')
            [CompletionResult]::new('--error', '--error', [CompletionResultType]::ParameterName, 'A pattern in the error''s text')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Failed at or after: 2h (ago), 2026-12-25, ''2026-12-25 14:00'' (local) or RFC 3339')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Failed at or before')
            [CompletionResult]::new('--older-than', '--older-than', [CompletionResultType]::ParameterName, 'Failed at or before')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'A jq condition on the entry''s JSON, like ''.payload.amount > 100''')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'Read every entry in this format instead of detecting it')
            [CompletionResult]::new('--field', '--field', [CompletionResultType]::ParameterName, 'Name a home-made layout''s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, type, trace_id')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Delete every entry; without it, a selection is required')
            [CompletionResult]::new('--take-unread', '--take-unread', [CompletionResultType]::ParameterName, 'Also take entries that the DLQ''s own consumer groups have not finished')
            [CompletionResult]::new('--no-archive', '--no-archive', [CompletionResultType]::ParameterName, 'Save nothing, even where the default is a new file in the current folder')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--must-exist', '--must-exist', [CompletionResultType]::ParameterName, 'Fail if the DLQ''s key is missing, instead of taking it as empty')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;restore' {
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'Append to this key instead of the one that the entries came from')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;enforce' {
            [CompletionResult]::new('--every', '--every', [CompletionResultType]::ParameterName, 'Keep running, with a pass this often; passes with nothing new print nothing')
            [CompletionResult]::new('--wait-replicas', '--wait-replicas', [CompletionResultType]::ParameterName, 'Wait for this many replicas after each step')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'The same as -o json')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;completions' {
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The server''s host; switches the URL variables off')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The server''s port; switches the URL variables off')
            [CompletionResult]::new('--db', '--db', [CompletionResultType]::ParameterName, 'The database number')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The ACL user')
            [CompletionResult]::new('--password', '--password', [CompletionResultType]::ParameterName, 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD')
            [CompletionResult]::new('--password-file', '--password-file', [CompletionResultType]::ParameterName, 'A file that holds the password')
            [CompletionResult]::new('--cacert', '--cacert', [CompletionResultType]::ParameterName, 'Use TLS, trusting this CA instead')
            [CompletionResult]::new('--cert', '--cert', [CompletionResultType]::ParameterName, 'Use TLS with this client certificate')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'The client certificate''s private key')
            [CompletionResult]::new('--sentinel', '--sentinel', [CompletionResultType]::ParameterName, 'Find the primary through this Sentinel (repeatable)')
            [CompletionResult]::new('--master', '--master', [CompletionResultType]::ParameterName, 'The name that Sentinel knows the primary by')
            [CompletionResult]::new('--sentinel-password', '--sentinel-password', [CompletionResultType]::ParameterName, 'Sentinel''s own password [default: $REDLQ_SENTINEL_PASSWORD]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The longest wait for a connect or a reply')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour the output; auto honours $NO_COLOR')
            [CompletionResult]::new('--tls', '--tls', [CompletionResultType]::ParameterName, 'Use TLS, trusting the system''s roots')
            [CompletionResult]::new('--insecure', '--insecure', [CompletionResultType]::ParameterName, 'Use TLS without checking the server''s certificate')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Write without asking')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'redlq;help' {
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'List queues and DLQs with their depth, groups and the policy in force (read-only)')
            [CompletionResult]::new('audit', 'audit', [CompletionResultType]::ParameterValue, 'Find what is wrong with consumer groups and DLQs, and what fixes it (read-only)')
            [CompletionResult]::new('triage', 'triage', [CompletionResultType]::ParameterValue, 'Explain what is in a dead-letter queue, and why (read-only)')
            [CompletionResult]::new('redrive', 'redrive', [CompletionResultType]::ParameterValue, 'Send dead letters back for a clean run, oldest first, each exactly once')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Carry out an audit''s remedy, re-checking each entry as it is written')
            [CompletionResult]::new('purge', 'purge', [CompletionResultType]::ParameterValue, 'Delete dead letters, saving them to an archive file first')
            [CompletionResult]::new('restore', 'restore', [CompletionResultType]::ParameterValue, 'Put the entries of an archive file back into their DLQ')
            [CompletionResult]::new('enforce', 'enforce', [CompletionResultType]::ParameterValue, 'Apply the policy file: redelivery, dead-lettering, expiry and retention')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell completion script')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'redlq;help;status' {
            break
        }
        'redlq;help;audit' {
            break
        }
        'redlq;help;triage' {
            break
        }
        'redlq;help;redrive' {
            break
        }
        'redlq;help;repair' {
            [CompletionResult]::new('orphans', 'orphans', [CompletionResultType]::ParameterValue, 'Ack pending entries that were trimmed or deleted')
            [CompletionResult]::new('poison', 'poison', [CompletionResultType]::ParameterValue, 'Set entries that were delivered too often aside in a DLQ, and ack them')
            [CompletionResult]::new('stale', 'stale', [CompletionResultType]::ParameterValue, 'Hand stale pending entries to another consumer, or publish them again')
            [CompletionResult]::new('consumers', 'consumers', [CompletionResultType]::ParameterValue, 'Delete idle consumers that hold nothing')
            [CompletionResult]::new('reservations', 'reservations', [CompletionResultType]::ParameterValue, 'Finish, or give back, an interrupted move')
            break
        }
        'redlq;help;repair;orphans' {
            break
        }
        'redlq;help;repair;poison' {
            break
        }
        'redlq;help;repair;stale' {
            break
        }
        'redlq;help;repair;consumers' {
            break
        }
        'redlq;help;repair;reservations' {
            break
        }
        'redlq;help;purge' {
            break
        }
        'redlq;help;restore' {
            break
        }
        'redlq;help;enforce' {
            break
        }
        'redlq;help;completions' {
            break
        }
        'redlq;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
