# shellcheck shell=sh
# Ends the processes whose mark starts with $1, their descendants, and the sessions that any of these lead.
export LC_ALL=C
mark="$1[0-9a-f]*=1"
known=' '

if [ -r /proc/self/stat ]; then
  marked() { grep -l -e "$mark" /proc/[0-9]*/environ 2>/dev/null | sed 's/[^0-9]//g'; }
  # Prints PID:PARENT:SESSION for all but zombies, which nothing can end.
  living() {
    cat /proc/[0-9]*/stat 2>/dev/null |
      sed -n 's/^\([0-9]*\) (.*) [^ZX] \([0-9]*\) [0-9]* \([0-9]*\) .*/\1:\2:\3/p'
  }
else
  # macOS shows no session ids, so process groups stand in for them.
  # It hides the environment of its own programs too, so each command's first shell has the mark on its command line.
  marked() { ps -axEww -o pid= -o command= | sed -n "s/^ *\([0-9]*\) .*$mark.*/\1/p"; }
  living() {
    ps -ax -o pid= -o ppid= -o pgid= -o state= |
      sed -n 's/^ *\([0-9][0-9]*\)  *\([0-9][0-9]*\)  *\([0-9][0-9]*\)  *[^Z ].*/\1:\2:\3/p'
  }
fi

is_known() {
  case $known in *" $1 "*) return 0 ;; esac
  return 1
}

# Sets $targets, and fails if there are none. $known remembers unmarked processes whose parents have since ended.
remain() {
  for pid in $(marked); do known="$known$pid "; done
  [ "$known" != ' ' ] || return 1
  table=$(living)
  grown=yes
  while [ "$grown" ]; do
    grown='' targets='' sessions=''
    for row in $table; do
      pid=${row%%:*} session=${row##*:} parent=${row#*:}
      if is_known "$pid"; then
        targets="$targets$pid "
        if is_known "$session"; then sessions="$sessions$session "; fi
      elif is_known "${parent%:*}" || is_known "$session"; then
        known="$known$pid " grown=yes
      fi
    done
  done
  known=" $targets$sessions"
  [ "$targets" ]
}

signal() {
  # shellcheck disable=SC2086 # One word for each process.
  kill -s "$1" $targets 2>/dev/null
}

remain || exit 0
signal TERM
for pause in 0.01 0.04 0.15 0.3 0.5; do
  sleep "$pause"
  remain || exit 0
done
round=0
while [ $((round += 1)) -le 100 ]; do
  signal KILL
  remain || exit 0
  sleep 0.05
done
echo "These processes did not end: $targets" >&2
exit 1
