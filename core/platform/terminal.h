#pragma once

#include <string_view>

namespace lexiscope::platform {

enum class Stream { Input, Output, Errors };

bool isTerminal(Stream stream);

/// After this call, narrow strings are UTF-8, the standard streams pass bytes unchanged, a terminal obeys escape codes,
/// and a write that does not fit fails with an error.
void prepareProcess();

/// Lets a program with a window print to the terminal that started it, which on Windows it otherwise cannot.
void borrowTerminal();

/// At the first Ctrl-C or request to end, calls `onInterrupt`, and half a second later `afterGrace`. Both may run as
/// signal handlers. The second Ctrl-C ends the program at once.
void catchInterrupts(void (*onInterrupt)(), void (*afterGrace)());

/// Writes to standard error and ends the process without any clean-up. A signal handler may call it.
[[noreturn]] void exitAtOnce(std::string_view message, int status);

/// Returns the name of the shell that a terminal starts if $SHELL names none.
const char* defaultShell();

}  // namespace lexiscope::platform
