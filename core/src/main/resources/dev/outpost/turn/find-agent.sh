# shellcheck shell=sh
# Says where an agent's CLI can come from, as "KEY VALUE" lines.
# Arguments: the prefix of install.sh, the command, and the name of its npm package if it has one.
if [ -e "$1/complete" ]; then
  echo prefix yes
  exit
fi
if command -v npm >/dev/null; then echo npm yes; fi
path=$(command -v "$2") || exit 0
echo image yes
[ -n "$3" ] || exit 0
# Some of the CLIs take seconds to start, so the package is asked where there is one.
case $(readlink -f "$path" 2>/dev/null) in
  */node_modules/"$3"/*)
    path=$(readlink -f "$path")
    sed -n 's/^  "version": "\(.*\)".*/version \1/p' "${path%/node_modules/"$3"/*}/node_modules/$3/package.json"
    ;;
  *) "$2" --version </dev/null 2>/dev/null | sed 's/^/version /' ;;
esac
