# shellcheck shell=bash
# Completes ladle, ladle-pan and ladle-kitchen. The options come from the program's --help.

_ladle() {
  local word=${COMP_WORDS[COMP_CWORD]} option='' files='!*.k[tj][rb]'

  # Bash takes "=" for a word of its own.
  if [[ $word == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 1]} word=''
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $option == -level ]]; then
    mapfile -t COMPREPLY < <(compgen -W 'Nothing Error Minimal Basic Detailed Debug Rowlevel' -- "$word")
  elif [[ -z $option && $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$("$1" --help | grep -oP '^ +(-\w, )?\K-[-\w]+[=:]?')" -- "$word")
    if [[ ${COMPREPLY[*]} == *[=:] ]]; then compopt -o nospace 2>/dev/null; fi
  else
    if [[ -n $option && $option != -file ]]; then files=''; fi
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -o plusdirs -f -X "$files" -- "$word")
  fi
}

complete -F _ladle ladle ladle-pan ladle-kitchen
