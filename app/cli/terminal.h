#pragma once

#include <string>
#include <string_view>

#include "core/base/progress.h"
#include "core/base/stopwatch.h"

namespace lexiscope::cli {

/// Standard error: progress, warnings and questions. Also Ctrl-C, which asks work to stop, and ends
/// the program if it has not done so in half a second. The workspace is made to survive that at any moment.
class Terminal {
public:
    Terminal();

    Progress progress();
    /// Redraws the bar. Where standard error is not a terminal, it prints a line every few seconds instead.
    void showBar(double fraction, std::string_view label);
    void clearBar();
    void say(std::string_view line);
    void warn(const Warnings& warnings);
    /// False without asking if nobody is there to answer.
    bool confirm(std::string_view question);

    static bool interrupted();
    /// From now on, Ctrl-C waits for the work to stop by itself, as training does at a snapshot.
    static void waitWhenInterrupted();
    /// Without the control codes by which someone else's text could move the cursor or retitle the window.
    static std::string harmless(std::string_view text);
    /// The same if standard output is a terminal; a file or a pipe gets the text as it is.
    static std::string forOutput(const std::string& text);

private:
    bool interactive_;
    bool barShown_ = false;
    Stopwatch sinceBar_;
};

}  // namespace lexiscope::cli
