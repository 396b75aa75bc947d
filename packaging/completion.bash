# shellcheck shell=bash
# The program itself knows its commands, flags and runs. Where it offers nothing, bash offers files.
_lexiscope_cli() {
    local cur words cword word
    _init_completion -n : || return
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("$(printf %q "$word")")
    done < <("${words[0]}" complete --start "${cur//\\/}" -- "${words[@]:1:cword-1}" 2>/dev/null)
    __ltrim_colon_completions "$cur"
}
complete -o default -F _lexiscope_cli lexiscope-cli
