#pragma once

#include <string>
#include <vector>

namespace lexiscope {

enum class Shell {
    Posix,  ///< sh, bash and zsh
    Fish,
    PowerShell,
};

/// Returns the shell that $SHELL names, or else the system's usual one.
Shell usersShell();

/// Quotes the word if necessary, so that the shell reads it as it is.
std::string shellWord(const std::string& word, Shell shell);

/// Returns a line that makes the shell run `command`, which is not quoted, with exactly these arguments.
std::string shellLine(const std::string& command, const std::vector<std::string>& arguments, Shell shell);

}  // namespace lexiscope
