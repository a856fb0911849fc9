# shellcheck shell=sh
# Says where an agent's CLI can come from. Arguments: the prefix of install.sh, the command.
if command -v "$2" >/dev/null; then
    echo image
elif [ -e "$1/complete" ]; then
    echo prefix
elif command -v npm >/dev/null; then
    echo npm
fi
