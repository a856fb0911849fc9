# shellcheck shell=sh
# shellcheck disable=SC2034 # The host's lines read these variables.
# Runs one launch line, and stays for another. It starts itself anew for each, so as to carry that command's mark.
# Arguments: the key that begins the host's lines between commands, and the mark. $0 is this script.
outpost_newline='
'
# A sweep has named this process, so it must not become another command's.
trap exit TERM

# The command's input comes as lines, so that it can end while the connection stays. Much input takes the connection.
feed() {
  while IFS= read -r outpost_frame; do
    case $outpost_frame in
      +*)
        # shellcheck disable=SC2059 # The host escapes all but letters, digits and spaces.
        printf "${outpost_frame#+}"
        ;;
      raw)
        cat
        kill -s TERM "$$"
        ;;
      *) return ;;
    esac
  done
}

outpost_before=' '
for outpost_file in /proc/[0-9]*/stat; do outpost_before="$outpost_before$outpost_file "; done
IFS= read -r outpost_line || exit
feed 2>/dev/null | eval "$outpost_line"

# The host asks whether any process is new. One that is left in this session would be ended with the next command.
outpost_new=0
for outpost_file in /proc/[0-9]*/stat; do
  case $outpost_before in *" $outpost_file "*) continue ;; esac
  outpost_new=1
  { read -r outpost_line <"$outpost_file"; } 2>/dev/null || continue
  outpost_line=${outpost_line##*) }
  case ${outpost_line#* * * } in "$$ "*) exit ;; esac
done

# Input that the command did not wait for has no key.
while IFS= read -r outpost_line; do
  case $outpost_line in "$1 "*) eval "${outpost_line#* }" ;; esac
done
