# shellcheck shell=bash
# What every part uses: messages, packages, and daemons that are known by their process ids.
: "${state:?}"

# Daemons and image builds get this environment, so the caller's credentials and proxies never reach them.
clean_env=(env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "HOME=$state" LANG=C.UTF-8)

say() { echo "lab: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# logged NAME COMMAND...: shows the command's output only if it fails.
logged() {
  local log=$state/log/$1.log
  "${@:2}" >"$log" 2>&1 || fail_with_log "$1" "$1 failed"
}

fail_with_log() {
  tail -n 30 "$state/log/$1.log" >&2
  fail "$2; the whole log is $state/log/$1.log"
}

# together FUNCTION...: runs them side by side, and fails if one does.
together() {
  local job jobs=() status=0
  for job; do
    "$job" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || status=$?; done
  return "$status"
}

# meanwhile COMMAND...: runs it beside the parts that follow. "up" waits for it, and fails if it does.
meanwhile() {
  "$@" &
  background+=($!)
}

install_packages() {
  local installed
  installed=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
  ((installed < $(printf '%s\n' "$@" | sort -u | wc -l))) || return 0
  say "installing Debian packages"
  # One unreachable source must not stop the lab. If a package is missing, the next step says so.
  apt-get update -qq >"$state/log/apt-update.log" 2>&1 || true
  logged apt env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

# install_conda NAME PREFIX ARGUMENT...: one at a time, since all share a cache of packages.
install_conda() {
  logged "$1" flock "$state/conda.lock" micromamba create --yes --quiet --override-channels --channel conda-forge \
    --prefix "${@:2}"
}

# Process ids are reused, so a process is known by its id together with the boot and its start time.
identity() {
  local stat fields
  { stat=$(<"/proc/$1/stat"); } 2>/dev/null || return 1
  read -ra fields <<<"${stat##*) }"
  [[ ${fields[0]} != Z ]] && echo "$1 ${fields[19]} $(</proc/sys/kernel/random/boot_id)"
}

# remember NAME PID: makes a process known to "running" and "stop".
remember() { identity "$2" >"$state/pid/$1"; }

pid_of() { cut -d ' ' -f 1 "$state/pid/$1"; }

running() { [[ -s $state/pid/$1 && $(identity "$(pid_of "$1")") == "$(<"$state/pid/$1")" ]]; }

# start NAME COMMAND...: starts a daemon in a session of its own, so that it outlives the caller.
start() {
  (
    setsid "${clean_env[@]}" "${@:2}" </dev/null >"$state/log/$1.log" 2>&1 &
    remember "$1" $!
  ) || fail_with_log "$1" "$1 did not start"
}

# await NAME COMMAND...: waits until the command succeeds, while that daemon lives.
await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}" >/dev/null 2>&1; do
    if ! running "$1" || ((SECONDS > deadline)); then fail_with_log "$1" "$1 did not start"; fi
    sleep 0.1
  done
}

# stop NAME [SIGNAL]
stop() {
  local deadline=$((SECONDS + 20))
  if running "$1"; then kill -s "${2-TERM}" "$(pid_of "$1")" || true; fi
  while running "$1"; do
    if ((SECONDS > deadline)); then kill -s KILL "$(pid_of "$1")" || true; fi
    sleep 0.1
  done
  rm -f "$state/pid/$1"
}

unmount_under() {
  findmnt --raw --noheadings --output TARGET | awk -v top="$1/" 'index($0 "/", top) == 1' | sort -r |
    xargs --no-run-if-empty --max-args 1 umount --lazy
}

# discard DIRECTORY: removes the runtime files of something that has ended.
discard() {
  unmount_under "$1"
  rm -rf --one-file-system "$1"
}

# install_npm NAME FOLDER PACKAGE...: puts a Node in FOLDER/node and the packages in FOLDER/node_modules, unless they are there.
install_npm() {
  local name=$1 folder=$2 inputs="${*:3} ${node_version:?}"
  [[ $(cat "$folder/inputs" 2>/dev/null) != "$inputs" ]] || return 0
  say "fetching ${*:3}"
  rm -rf "$folder"
  mkdir -p "$folder"
  install_conda "$name-node" "$folder/node" "nodejs=$node_version"
  logged "$name" env "PATH=$folder/node/bin:$PATH" "NODE_EXTRA_CA_CERTS=${NODE_EXTRA_CA_CERTS-${machine_authorities:?}}" \
    npm install --prefix "$folder" --cache "$folder/cache" --save-exact --ignore-scripts --no-audit --no-fund "${@:3}"
  rm -rf "$folder/cache"
  echo "$inputs" >"$folder/inputs"
}
