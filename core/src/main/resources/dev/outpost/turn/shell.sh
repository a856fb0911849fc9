# shellcheck shell=sh
# The user's own shell on the host, and the best one that an image has.
exec "${SHELL:-$(command -v bash || echo sh)}" -i
