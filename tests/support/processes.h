#pragma once

// What tests do to other processes, on each operating system.

#include <QProcess>

namespace lexiscope::test {

/// Ends a process at once, as a crash or a power cut would.
void killProcess(qint64 id);
/// How the product describes the end of such a process.
extern const char* const killedWording;

/// Presses Ctrl-C for a process that was started after makeInterruptible().
void interruptProcess(qint64 id);
void makeInterruptible(QProcess& process);

}  // namespace lexiscope::test
