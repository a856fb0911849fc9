# shellcheck shell=bash
# Completes the outpost command in bash. It needs no other package.

# Sets "menu" for the start of a command. For a whole one it sets "options" and "arguments", and "value" if the
# word "previous" is an option that takes one.
_outpost_describe() {
  menu='' options=''
  case $1 in
    # The build puts the commands here.
    *) ;;
  esac
}

_outpost() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local name='' menu options arguments='' value=NONE offer i IFS=$' \t\n'
  # Bash splits --option=value into three words.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  _outpost_describe ''
  for ((i = 1; i < COMP_CWORD; i++)); do
    if [[ ${COMP_WORDS[i]} == -- ]]; then
      options='' value=NONE
    elif [[ -n $menu && ${COMP_WORDS[i]} != --json && ${COMP_WORDS[i]} != help ]]; then
      name=${name:+$name }${COMP_WORDS[i]}
      _outpost_describe "$name"
    fi
  done

  if [[ $value != NONE ]]; then
    offer=$value
  elif [[ $current == -* ]]; then
    offer=$options
  else
    offer=${menu:-$arguments}
  fi

  # File names are left to bash, which knows how to quote them. Bash 3 lacks compopt, and so offers them too often.
  COMPREPLY=()
  case $offer in
    FILES) ;;
    DIRECTORIES) compopt +o default -o dirnames 2>/dev/null ;;
    *)
      compopt +o default 2>/dev/null
      for i in $offer; do [[ $i != "$current"* ]] || COMPREPLY+=("$i"); done
      ;;
  esac
  return 0
}

complete -o default -F _outpost outpost
