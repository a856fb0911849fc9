# shellcheck shell=sh
# Finds what the steps of a prepared environment have left. It runs in the workspace.
# Usage: ACTION OWN PART...
# OWN is the sandbox's own directory, which may lie in the home. The archives go there.
#   note       lists the home
#   home       archives what is new or changed in it since then
#   workspace  archives the ignored files
#   others     prints the files that the steps changed and Git does not ignore
# An archive's size is printed, unless it would be empty.
set -eu
export LC_ALL=C
action=$1 own=$2
shift 2

home() {
  (cd && find . \( -name '*[[:cntrl:]\\]*' -o -path "./${own#"$HOME"/}" \) -prune -o ! -name . "$@" -print) | sort
}

case $action in
note)
  home >"$own/prepared.before"
  ;;
home)
  { home | comm -13 "$own/prepared.before" -; home -newer "$own/prepared.before"; } | sort -u >"$own/prepared.new"
  [ -s "$own/prepared.new" ] || exit 0
  tar -cf "$own/prepared.tar" -C "$HOME" --no-recursion -T "$own/prepared.new"
  wc -c <"$own/prepared.tar"
  ;;
workspace)
  for part; do
    # shellcheck disable=SC2016 # The inner shell expands these.
    git -C "$part" ls-files -z --others --ignored --exclude-standard --directory |
      xargs -0 sh -c 'for name; do printf "%s%s\0" "$0" "${name%/}"; done' "$part"
  done >"$own/prepared.new"
  [ -s "$own/prepared.new" ] || exit 0
  tar -cf "$own/prepared.tar" --null -T "$own/prepared.new"
  wc -c <"$own/prepared.tar"
  ;;
others)
  git -c core.quotePath=false status --porcelain | cut -c 4- | head -n 20
  ;;
esac
