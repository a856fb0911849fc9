#compdef outpost
# Completes the outpost command in zsh.

local name=''
local -a menu specs

# Takes one word of the command's name at a time.
while true; do
  menu=()
  case $name in
    # The build puts the commands here.
    *) return 1 ;;
  esac
  (( $#menu && CURRENT > 2 )) || break
  [[ $words[2] == (--json|help) ]] || name+=${name:+ }$words[2]
  shift words
  (( CURRENT-- ))
done

if (( $#specs )); then
  _arguments -S : $specs
elif [[ -z $name && $PREFIX == -* ]]; then
  compadd -- --help --version
else
  _describe command menu
fi
