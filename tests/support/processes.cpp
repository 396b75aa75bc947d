#include "tests/support/processes.h"

#if defined(Q_OS_WIN)
#include <windows.h>
#else
#include <csignal>
#endif

namespace lexiscope::test {

#if defined(Q_OS_WIN)

const char* const killedWording = "exception 0xC0000005";

void killProcess(qint64 id) {
    const HANDLE process = OpenProcess(PROCESS_TERMINATE, FALSE, static_cast<DWORD>(id));
    TerminateProcess(process, STATUS_ACCESS_VIOLATION);
    CloseHandle(process);
}

void interruptProcess(qint64 id) {
    // Ctrl-C reaches all who share a console, so this process joins the other's, and ignores the key itself.
    FreeConsole();
    AttachConsole(static_cast<DWORD>(id));
    SetConsoleCtrlHandler([](DWORD) { return TRUE; }, TRUE);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
}

void makeInterruptible(QProcess& process) {
    process.setCreateProcessArgumentsModifier(
        [](QProcess::CreateProcessArguments* arguments) { arguments->flags |= CREATE_NO_WINDOW; });
}

#else

const char* const killedWording = "signal 9";

void killProcess(qint64 id) {
    kill(static_cast<pid_t>(id), SIGKILL);
}

void interruptProcess(qint64 id) {
    kill(static_cast<pid_t>(id), SIGINT);
}

void makeInterruptible(QProcess& /*process*/) {}

#endif

}  // namespace lexiscope::test
