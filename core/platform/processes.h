#pragma once

#include <string>

class QProcess;

namespace lexiscope::platform {

/// The stack of every thread that does the product's work. It is Linux's default; other systems give far less.
constexpr unsigned stackBytes = 8U << 20;

/// The window's own thread comes before both of these. The numbers are values of niceness.
enum class Priority { Query = 6, Training = 10 };

/// Applies to the calling thread and to the workers that it starts. A priority is never raised.
void lowerPriority(Priority priority);

/// Makes a process that has not yet been started run at Priority::Training.
void runInBackground(QProcess& process);

/// Says what ended a process that crashed, such as "signal 11". `code` is QProcess::exitCode().
std::string describeCrash(int code);

/// Returns the Qt platform plugin that can draw with the system's fonts when nobody is logged in at a screen.
const char* headlessPlugin();

}  // namespace lexiscope::platform
