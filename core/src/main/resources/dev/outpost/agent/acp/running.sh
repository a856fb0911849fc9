# shellcheck shell=sh
# Prints those of its arguments that are the ids of running processes.
for process; do
    if kill -0 "$process" 2>/dev/null; then echo "$process"; fi
done
