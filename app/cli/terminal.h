#pragma once

#include <string>
#include <string_view>

#include "core/base/progress.h"
#include "core/base/stopwatch.h"

namespace lexiscope::cli {

/// Writes progress, warnings and questions to standard error, and handles Ctrl-C. Ctrl-C asks the work to stop, and
/// ends the program half a second later if it has not. The workspace stays consistent whenever that happens.
class Terminal {
public:
    Terminal();

    Progress progress();
    /// Redraws the bar. Where standard error is not a terminal, it prints a line every few seconds instead.
    void showBar(double fraction, std::string_view label);
    void clearBar();
    void say(std::string_view line);
    void warn(const Warnings& warnings);
    /// Asks a yes-or-no question. Returns false without asking if standard input is not a terminal.
    bool confirm(std::string_view question);

    static bool interrupted();
    /// Makes Ctrl-C wait until the work stops by itself, as training does at its next snapshot.
    static void waitWhenInterrupted();
    /// Replaces control codes, with which untrusted text could move the cursor or retitle the window.
    static std::string harmless(std::string_view text);
    /// Applies harmless() if standard output is a terminal. A file or a pipe gets the text unchanged.
    static std::string forOutput(const std::string& text);

private:
    bool interactive_;
    bool barShown_ = false;
    Stopwatch sinceBar_;
};

}  // namespace lexiscope::cli
