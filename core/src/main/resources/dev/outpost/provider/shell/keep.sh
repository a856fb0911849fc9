# shellcheck shell=sh
# shellcheck disable=SC2034 # The host's lines read these variables.
# Runs one launch line, then waits for the next. It execs itself for each command, so as to carry that command's mark.
# Arguments: the key that begins the host's lines between commands, the mark, and the markers' token. $0 is this script.
outpost_newline='
'
# A sweep sends TERM and later KILL to the same process id, so after a TERM this shell must not serve another command.
trap exit TERM

# The command's input comes in frames of one line each, so that it can end while the connection stays open.
# Large input follows a "raw" line unframed. It ends only with the connection, so this shell then exits too.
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
        return
        ;;
      *) return ;;
    esac
  done
}

outpost_before=' '
for outpost_file in /proc/[0-9]*/stat; do outpost_before="$outpost_before$outpost_file "; done
IFS= read -r outpost_line || exit
feed 2>/dev/null | {
  trap : TERM
  (eval "$outpost_line")
  # This shell keeps the output open, so the host would wait forever for a runner that died before its end marker.
  printf '\036%scut' "$3"
}

# Notes whether the command left a process, which the host may ask. If it left one in this session, the shell exits,
# because killing the next command would end the whole session.
outpost_new=0
for outpost_file in /proc/[0-9]*/stat; do
  case $outpost_before in *" $outpost_file "*) continue ;; esac
  outpost_new=1
  { read -r outpost_line <"$outpost_file"; } 2>/dev/null || continue
  outpost_line=${outpost_line##*) }
  case ${outpost_line#* * * } in "$$ "*) exit ;; esac
done

# Only the host's own lines begin with the key. Any other is input that the command did not read.
while IFS= read -r outpost_line; do
  case $outpost_line in "$1 "*) eval "${outpost_line#* }" ;; esac
done
