# The program itself knows its commands, flags and runs.
function __lexiscope_candidates
    set --local words (commandline --current-process --tokenize --cut-at-cursor)
    set --local start (commandline --current-token)
    $words[1] complete --start "$start" -- $words[2..] 2>/dev/null
end
complete --command lexiscope-cli --arguments '(__lexiscope_candidates)'
