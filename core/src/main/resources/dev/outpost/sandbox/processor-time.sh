#!/bin/sh
# Usage: VARIABLE=VALUE
# Prints a number that changes while the processes with that variable are working: their processor time in ticks.
if [ -r /proc/self/stat ]; then
  grep -l -e "$1" /proc/[0-9]*/environ 2>/dev/null | {
    ticks=0
    while read -r file; do
      read -r status <"${file%environ}stat" || continue
      # shellcheck disable=SC2086 # One word for each field.
      set -- ${status##*) }
      ticks=$((ticks + ${12} + ${13} + ${14} + ${15}))
    done 2>/dev/null
    echo "$ticks"
  }
else
  # shellcheck disable=SC2009 # pgrep shows no times.
  ps -ax -o time= -o comm= | grep -E '(git|tar)$' | cksum | sed 's/[^0-9].*//'
fi
