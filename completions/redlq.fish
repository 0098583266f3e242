# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_redlq_global_optspecs
    string join \n u/url= host= p/port= s/socket= n/db= results-db= user= a/password= password-file= tls cacert= cert= key= sni= insecure sentinel= master= sentinel-user= sentinel-password= timeout= profile= config= color= reveal y/yes v/verbose h/help V/version
end

function __fish_redlq_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_redlq_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_redlq_using_subcommand
    set -l cmd (__fish_redlq_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c redlq -n "__fish_redlq_needs_command" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_needs_command" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_needs_command" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_needs_command" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_needs_command" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_needs_command" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_needs_command" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_needs_command" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_needs_command" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_needs_command" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_needs_command" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_needs_command" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_needs_command" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_needs_command" -s V -l version -d 'Print version'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "status" -d 'List the queues and their jobs, problems first (read-only)'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "console" -d 'Watch, search and mend queues in the terminal'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "audit" -d 'Find what is wrong, and what fixes it (read-only)'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "triage" -d 'Explain what is failing, and why (read-only)'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "find" -d 'Look for a text in every job of every queue (read-only)'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "redrive" -d 'Send dead letters back, or run delayed jobs now'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "repair" -d 'Carry out an audit\'s remedy, re-checked as it is written'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "purge" -d 'Delete jobs, saving them to an archive file first'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "pause" -d 'Tell a queue\'s workers to take no more jobs'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "resume" -d 'Let the workers of a paused queue go on'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "export" -d 'Copy jobs to an archive file (read-only)'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "restore" -d 'Put an archive\'s jobs back in the state that they had, each once'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "history" -d 'Show who wrote what, and when, from the journal (read-only)'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "enforce" -d 'Apply the policy file\'s redelivery, expiry and retention'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "completions" -d 'Print a shell completion script'
complete -c redlq -n "__fish_redlq_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c redlq -n "__fish_redlq_using_subcommand status" -l match -d 'Scan for the keys that match' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l exclude -d 'Leave out the keys that match' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l oldest -d 'Which end of a list is its oldest [default: what the entries\' times show, else left]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l watch -d 'Redraw this often, with each queue\'s net rate [default: 2s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
markdown\t''"
complete -c redlq -n "__fish_redlq_using_subcommand status" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand status" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand status" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand status" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand status" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand status" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand status" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand status" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand status" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand status" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand status" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand status" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand status" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand status" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand console" -l match -d 'Scan for the keys that match' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand console" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand console" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand console" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand console" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand console" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand console" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand console" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand console" -l read-only -d 'Disable every action that writes'
complete -c redlq -n "__fish_redlq_using_subcommand console" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand console" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand console" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand console" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand console" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand console" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l stream -d 'The same as a STREAM argument (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l group -d 'Audit only this group of one of the named streams (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l match -d 'Scan for the keys that match' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l exclude -d 'Leave out the keys that match' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l queue -d 'Check this list as a work queue' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l dlq -d 'Check this dead-letter queue' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l dlq-since -d 'Count only newer dead letters, like 24h' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l skip -d 'Leave out these kinds of finding (repeatable, or separated by commas)' -r -f -a "orphaned-pel-entry\t''
unread-entries-lost\t''
poison-candidate\t''
pel-growth\t''
group-lag\t''
lag-unavailable\t''
abandoned-group\t''
no-worker\t''
paused-queue\t''
queue-delay\t''
stale-pending-entry\t''
leaked-consumers\t''
dead-consumer-candidate\t''
dead-letters\t''
stranded-reservation\t''
no-consumer-group\t''
untrimmed-stream\t''
memory-pressure\t''
eviction-risk\t''
policy-violation\t''
overdue-jobs\t''
stalled-jobs\t''
missing-job\t''
dead-set-full\t''
retrying-jobs\t''
blocked-jobs\t''
kept-jobs\t''
redelivered-jobs\t''"
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l only -d 'Report only these kinds of finding, each in full' -r -f -a "orphaned-pel-entry\t''
unread-entries-lost\t''
poison-candidate\t''
pel-growth\t''
group-lag\t''
lag-unavailable\t''
abandoned-group\t''
no-worker\t''
paused-queue\t''
queue-delay\t''
stale-pending-entry\t''
leaked-consumers\t''
dead-consumer-candidate\t''
dead-letters\t''
stranded-reservation\t''
no-consumer-group\t''
untrimmed-stream\t''
memory-pressure\t''
eviction-risk\t''
policy-violation\t''
overdue-jobs\t''
stalled-jobs\t''
missing-job\t''
dead-set-full\t''
retrying-jobs\t''
blocked-jobs\t''
kept-jobs\t''
redelivered-jobs\t''"
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l fail-on -d 'The least severity that fails' -r -f -a "warning\t''
critical\t''"
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l lag-warn -d 'Unread entries that make a warning [default: 1000]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l lag-critical -d 'Unread entries that are critical [default: 10000]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l pel-warn -d 'Pending entries that make a warning [default: 1000]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l pel-critical -d 'Pending entries that are critical [default: 10000]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l dlq-warn -d 'Dead letters that make a warning [default: 1]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l dlq-critical -d 'Dead letters that are critical [default: 1000]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l delay-warn -d 'The wait of the oldest unread message that makes a warning [default: 15m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l delay-critical -d 'The wait that is critical [default: 2h]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l retry-warn -d 'Jobs in back-off that make a warning [default: 100]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l retry-critical -d 'Jobs in back-off that are critical [default: 1000]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
prometheus\t''
junit\t''
nagios\t''
markdown\t''"
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l listen -d 'Keep auditing, and serve /metrics and /healthz' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l every -d 'With --listen, audit this often [default: 30s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l outfile -d 'Write the result to this file, atomically, instead of printing it' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l label -d 'A label for every Prometheus series (repeatable); with --outfile, check is the file\'s stem' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l must-exist -d 'Fail if a DLQ\'s key is missing, instead of taking it as empty'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s q -l quiet -d 'Print nothing when the exit code is 0, for cron'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand audit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l match -d 'Every queue whose name or key matches' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l state -d 'Like waiting, retrying, dead or all' -r -f -a "waiting\t''
active\t''
retrying\t''
scheduled\t''
blocked\t''
done\t''
dead\t''
all\t''"
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l archive -d 'The archive file' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l limit -d 'How many of the newest to show' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l group-by -d 'Group by a jq program, like .payload.tenant' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l baseline -d 'Exit 1 if there is a cause that this earlier output of `triage --json` lacks' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l id -d 'The entry\'s id, as triage shows it' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l message-id -d 'The message\'s own id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l cause -d 'A cause, or its first digits' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l reason -d 'The recorded reason, like max_retries or failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l source -d 'The queue that it came from' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l handler -d 'The handler or group that failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l type -d 'The message\'s type' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l error -d 'A pattern in the error\'s text' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l since -d 'From this time on, like 2h or 2026-12-25' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l until -l older-than -d 'Up to this time' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l where -d 'A jq condition, like \'.payload.amount > 9\'' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l format -d 'Read every entry in this format instead of detecting it' -r -f -a "redlq\t''
eggai\t''
watermill\t''
babelqueue\t''
asynq\t''
bullmq\t''
bull\t''
rq\t''
sidekiq\t''
resque\t''
symfony\t''
dramatiq\t''
celery\t''
laravel\t''
horizon\t''
fields\t''
raw\t''"
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l field -d 'Name a home-made layout\'s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, stack, type, trace_id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l oldest -d 'Which end of a list or a sorted set is its oldest [default: what the entries\' times show, else left]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''
csv\t''
toml\t''
markdown\t''"
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l must-exist -d 'Fail if the DLQ\'s key is missing, instead of taking it as empty'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand triage" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand find" -l state -d 'Like waiting, retrying, dead or all' -r -f -a "waiting\t''
active\t''
retrying\t''
scheduled\t''
blocked\t''
done\t''
dead\t''
all\t''"
complete -c redlq -n "__fish_redlq_using_subcommand find" -l limit -d 'Stop after so many matches' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l id -d 'The entry\'s id, as triage shows it' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l message-id -d 'The message\'s own id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l cause -d 'A cause, or its first digits' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l reason -d 'The recorded reason, like max_retries or failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l source -d 'The queue that it came from' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l handler -d 'The handler or group that failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l type -d 'The message\'s type' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l error -d 'A pattern in the error\'s text' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l since -d 'From this time on, like 2h or 2026-12-25' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l until -l older-than -d 'Up to this time' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l where -d 'A jq condition, like \'.payload.amount > 9\'' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l format -d 'Read every entry in this format instead of detecting it' -r -f -a "redlq\t''
eggai\t''
watermill\t''
babelqueue\t''
asynq\t''
bullmq\t''
bull\t''
rq\t''
sidekiq\t''
resque\t''
symfony\t''
dramatiq\t''
celery\t''
laravel\t''
horizon\t''
fields\t''
raw\t''"
complete -c redlq -n "__fish_redlq_using_subcommand find" -l field -d 'Name a home-made layout\'s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, stack, type, trace_id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l oldest -d 'Which end of a list or a sorted set is its oldest [default: what the entries\' times show, else left]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''"
complete -c redlq -n "__fish_redlq_using_subcommand find" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand find" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand find" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand find" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand find" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand find" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand find" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand find" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand find" -l must-exist -d 'Fail if the DLQ\'s key is missing, instead of taking it as empty'
complete -c redlq -n "__fish_redlq_using_subcommand find" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand find" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand find" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand find" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand find" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand find" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand find" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l match -d 'Every queue whose name or key matches' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l state -d 'Like waiting, retrying, dead or all' -r -f -a "waiting\t''
active\t''
retrying\t''
scheduled\t''
blocked\t''
done\t''
dead\t''
all\t''"
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l max -d 'Move at most this many' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l max-redrives -d 'Skip a message that was re-driven this often under this flag in the last 30 days' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l to -d 'Send them to this key instead' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l to-group -d 'Instead make the original entry pending again for this group alone; only a consumer that reclaims sees it' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l push -d 'The end of a destination list to push to [default: the end at which the DLQ grows]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l strip -d 'Drop a key, field or header (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l unwrap -d 'Publish the message that is wrapped at this path, like payload; archives the originals' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l wrap -d 'Publish a list\'s element, or what is unwrapped, to a stream as this one field' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l transform -d 'Rewrite the payload with a jq program; archives the originals' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l retries -d 'Give each RQ job this many retries, since RQ does not record its first budget [default: none]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l rate -d 'At most this many a second' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l canary -d 'Move this many first, and watch them' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l max-backlog -d 'Wait while the destination holds this many unfinished messages [default: for a stream, what it has shown that it can hold, or else 500; for a list, none]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l watch -d 'How long to watch a canary, or to wait for consumers that finish nothing' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l archive -d 'The archive file' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l id -d 'The entry\'s id, as triage shows it' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l message-id -d 'The message\'s own id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l cause -d 'A cause, or its first digits' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l reason -d 'The recorded reason, like max_retries or failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l source -d 'The queue that it came from' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l handler -d 'The handler or group that failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l type -d 'The message\'s type' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l error -d 'A pattern in the error\'s text' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l since -d 'From this time on, like 2h or 2026-12-25' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l until -l older-than -d 'Up to this time' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l where -d 'A jq condition, like \'.payload.amount > 9\'' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l format -d 'Read every entry in this format instead of detecting it' -r -f -a "redlq\t''
eggai\t''
watermill\t''
babelqueue\t''
asynq\t''
bullmq\t''
bull\t''
rq\t''
sidekiq\t''
resque\t''
symfony\t''
dramatiq\t''
celery\t''
laravel\t''
horizon\t''
fields\t''
raw\t''"
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l field -d 'Name a home-made layout\'s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, stack, type, trace_id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l oldest -d 'Which end of a list or a sorted set is its oldest [default: what the entries\' times show, else left]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l include-poison -d 'Also re-publish poison entries, as their exact original bytes'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l take-unread -d 'Also take entries that the DLQ\'s own consumer groups have not finished'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l dedupe -d 'Of messages with the same id and payload, publish one and drop the rest'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l again -d 'Send every Resque record, even those that may be only tries of one job'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l standalone -d 'Say that the selected Celery tasks had no chain or link, which their results can\'t show'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l fail-if-empty -d 'Exit 4 when nothing is selected'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l fan-out -d 'Allow a stream with several consumer groups, all of which get the message'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l create -d 'Allow a destination that does not exist, such as a list that is drained'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l bypass -d 'Add the header bq-replay-bypass, so that handlers skip side effects that already fired'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l keep-dead-letter -d 'Keep the dead-letter metadata; the retry budget is still reset'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l edit -d 'Edit the payload of one --id in $EDITOR'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l no-archive -d 'Save nothing, even where the originals are saved by default'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l must-exist -d 'Fail if the DLQ\'s key is missing, instead of taking it as empty'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand redrive" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "orphans" -d 'Ack pending entries that were trimmed or deleted'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "poison" -d 'Set entries aside in a DLQ that were delivered too often, or never reclaimed after --to-group'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "stale" -d 'Hand stale pending entries to another consumer, or publish them again'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "consumers" -d 'Delete idle consumers that hold nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "trim" -d 'Remove the oldest entries of a stream, as far as every group has finished them'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "groups" -d 'Destroy the abandoned groups of a stream that hold nothing pending'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "reservations" -d 'Finish, or give back, an interrupted move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and not __fish_seen_subcommand_from orphans poison stale consumers trim groups reservations help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from orphans" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l to -d 'Send them to this key instead' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from poison" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l consumer -d 'Only what this consumer holds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l claim-to -d 'Hand them to this consumer' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l requeue -d 'Publish them again, and ack the old ones'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l fan-out -d 'Allow --requeue on a stream with several groups, all of which get the message'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from stale" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from consumers" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l older-than -d 'Only entries older than this, like 7d' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from trim" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from groups" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l stale-after -d 'A pending entry idle this long is stale [default: 60s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l stale-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l dead-consumer-after -d 'A consumer idle this long may be dead [default: 5m]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l dead-consumer-after-seconds -d 'The same, in seconds' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l poison-threshold -d 'A pending entry delivered more often than this is poison [default: 5]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l abort -d 'Give the entries back instead'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from reservations" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "orphans" -d 'Ack pending entries that were trimmed or deleted'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "poison" -d 'Set entries aside in a DLQ that were delivered too often, or never reclaimed after --to-group'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "stale" -d 'Hand stale pending entries to another consumer, or publish them again'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "consumers" -d 'Delete idle consumers that hold nothing'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "trim" -d 'Remove the oldest entries of a stream, as far as every group has finished them'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "groups" -d 'Destroy the abandoned groups of a stream that hold nothing pending'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "reservations" -d 'Finish, or give back, an interrupted move'
complete -c redlq -n "__fish_redlq_using_subcommand repair; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l match -d 'Every queue whose name or key matches' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l state -d 'Like waiting, retrying, dead or all' -r -f -a "waiting\t''
active\t''
retrying\t''
scheduled\t''
blocked\t''
done\t''
dead\t''
all\t''"
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l archive -d 'The archive file' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l id -d 'The entry\'s id, as triage shows it' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l message-id -d 'The message\'s own id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l cause -d 'A cause, or its first digits' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l reason -d 'The recorded reason, like max_retries or failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l source -d 'The queue that it came from' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l handler -d 'The handler or group that failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l type -d 'The message\'s type' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l error -d 'A pattern in the error\'s text' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l since -d 'From this time on, like 2h or 2026-12-25' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l until -l older-than -d 'Up to this time' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l where -d 'A jq condition, like \'.payload.amount > 9\'' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l format -d 'Read every entry in this format instead of detecting it' -r -f -a "redlq\t''
eggai\t''
watermill\t''
babelqueue\t''
asynq\t''
bullmq\t''
bull\t''
rq\t''
sidekiq\t''
resque\t''
symfony\t''
dramatiq\t''
celery\t''
laravel\t''
horizon\t''
fields\t''
raw\t''"
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l field -d 'Name a home-made layout\'s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, stack, type, trace_id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l oldest -d 'Which end of a list or a sorted set is its oldest [default: what the entries\' times show, else left]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
jsonl\t''"
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l all -d 'Delete every entry'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l take-unread -d 'Also take entries that the DLQ\'s own consumer groups have not finished'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l reorder -d 'Purge a long live list quickly, though the jobs that stay then go behind those that arrive meanwhile'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l no-archive -d 'Save nothing, even where the originals are saved by default'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l must-exist -d 'Fail if the DLQ\'s key is missing, instead of taking it as empty'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand purge" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''"
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand pause" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''"
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand resume" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand export" -l match -d 'Every queue whose name or key matches' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l state -d 'Like waiting, retrying, dead or all' -r -f -a "waiting\t''
active\t''
retrying\t''
scheduled\t''
blocked\t''
done\t''
dead\t''
all\t''"
complete -c redlq -n "__fish_redlq_using_subcommand export" -l archive -d 'The archive file' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -l id -d 'The entry\'s id, as triage shows it' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l message-id -d 'The message\'s own id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l cause -d 'A cause, or its first digits' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l reason -d 'The recorded reason, like max_retries or failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l source -d 'The queue that it came from' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l handler -d 'The handler or group that failed' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l type -d 'The message\'s type' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l error -d 'A pattern in the error\'s text' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l since -d 'From this time on, like 2h or 2026-12-25' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l until -l older-than -d 'Up to this time' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l where -d 'A jq condition, like \'.payload.amount > 9\'' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l format -d 'Read every entry in this format instead of detecting it' -r -f -a "redlq\t''
eggai\t''
watermill\t''
babelqueue\t''
asynq\t''
bullmq\t''
bull\t''
rq\t''
sidekiq\t''
resque\t''
symfony\t''
dramatiq\t''
celery\t''
laravel\t''
horizon\t''
fields\t''
raw\t''"
complete -c redlq -n "__fish_redlq_using_subcommand export" -l field -d 'Name a home-made layout\'s field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, stack, type, trace_id' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l oldest -d 'Which end of a list or a sorted set is its oldest [default: what the entries\' times show, else left]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''"
complete -c redlq -n "__fish_redlq_using_subcommand export" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand export" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand export" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand export" -l must-exist -d 'Fail if the DLQ\'s key is missing, instead of taking it as empty'
complete -c redlq -n "__fish_redlq_using_subcommand export" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand export" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand export" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand export" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand export" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand export" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand export" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l to -d 'Send them to this key instead' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''"
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l again -d 'Append every entry, even those that the DLQ already holds or has no room for, and live jobs that may have run'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand restore" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand history" -l since -d 'From this time on, like 2h or 2026-12-25' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l limit -d 'How many of the newest to show' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''
markdown\t''"
complete -c redlq -n "__fish_redlq_using_subcommand history" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand history" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand history" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand history" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand history" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand history" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand history" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand history" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand history" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand history" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand history" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand history" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand history" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand history" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand history" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l every -d 'Keep running, with a pass this often' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l wait-replicas -d 'Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l note -d 'Why this is done, for the journal' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s o -l output -d 'Print as' -r -f -a "text\t''
json\t''"
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l dry-run -d 'Show the plan and write nothing'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l json -d 'The same as -o json'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand enforce" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s u -l url -d 'The server [default: $REDLQ_URL]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l host -d 'The server\'s host, also as -h HOST; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s p -l port -d 'The server\'s port; switches the URL variables off' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s s -l socket -d 'The server\'s Unix socket' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s n -l db -d 'The database number' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l results-db -d 'The database of Celery\'s results, on the same server [default: the broker\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l user -d 'The ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s a -l password -d 'The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l password-file -d 'A file that holds the password' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l cacert -d 'Use TLS, trusting this CA or self-signed certificate instead' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l cert -d 'Use TLS with this client certificate' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l key -d 'The client certificate\'s private key' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l sni -d 'Use TLS, and check certificates against this name [default: the host\'s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l sentinel -d 'Find the primary through this Sentinel (repeatable)' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l master -d 'The name that Sentinel knows the primary by' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l sentinel-user -d 'Sentinel\'s own ACL user' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l sentinel-password -d 'Sentinel\'s own password [default: $REDLQ_SENTINEL_PASSWORD]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l timeout -d 'The longest wait for a connect or a reply [default: 5s]' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l profile -d 'Connection flags from the profiles file' -r -f
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l config -d 'The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]' -r -F
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l color -d 'When to colour the output; auto honours $NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l tls -d 'Use TLS, trusting the system\'s roots'
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l insecure -d 'Use TLS without checking the server\'s certificate'
complete -c redlq -n "__fish_redlq_using_subcommand completions" -l reveal -d 'Show the passwords, tokens and card numbers that text output masks'
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s y -l yes -d 'Write without asking, except in the console'
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s v -l verbose -d 'Show on stderr which nodes are asked, and each step of a move'
complete -c redlq -n "__fish_redlq_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "status" -d 'List the queues and their jobs, problems first (read-only)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "console" -d 'Watch, search and mend queues in the terminal'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "audit" -d 'Find what is wrong, and what fixes it (read-only)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "triage" -d 'Explain what is failing, and why (read-only)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "find" -d 'Look for a text in every job of every queue (read-only)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "redrive" -d 'Send dead letters back, or run delayed jobs now'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "repair" -d 'Carry out an audit\'s remedy, re-checked as it is written'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "purge" -d 'Delete jobs, saving them to an archive file first'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "pause" -d 'Tell a queue\'s workers to take no more jobs'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "resume" -d 'Let the workers of a paused queue go on'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "export" -d 'Copy jobs to an archive file (read-only)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "restore" -d 'Put an archive\'s jobs back in the state that they had, each once'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "history" -d 'Show who wrote what, and when, from the journal (read-only)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "enforce" -d 'Apply the policy file\'s redelivery, expiry and retention'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "completions" -d 'Print a shell completion script'
complete -c redlq -n "__fish_redlq_using_subcommand help; and not __fish_seen_subcommand_from status console audit triage find redrive repair purge pause resume export restore history enforce completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "orphans" -d 'Ack pending entries that were trimmed or deleted'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "poison" -d 'Set entries aside in a DLQ that were delivered too often, or never reclaimed after --to-group'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "stale" -d 'Hand stale pending entries to another consumer, or publish them again'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "consumers" -d 'Delete idle consumers that hold nothing'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "trim" -d 'Remove the oldest entries of a stream, as far as every group has finished them'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "groups" -d 'Destroy the abandoned groups of a stream that hold nothing pending'
complete -c redlq -n "__fish_redlq_using_subcommand help; and __fish_seen_subcommand_from repair" -f -a "reservations" -d 'Finish, or give back, an interrupted move'
complete -c redlq -f
complete -c redlq -n "__fish_redlq_using_subcommand restore" -F
