# shellcheck shell=sh
# Starts the relay. Perl starts much sooner than Node, but not every image has it.
# Arguments: the relay in Perl, the same in JavaScript, and then its own.
perl=$1
shift
unset NODE_OPTIONS PERL5OPT PERL_UNICODE PERLIO
export PERL_BADLANG=0
if [ -x "$(command -v perl)" ]; then exec perl -e "$perl" "$@"; fi
exec node -e "$@"
