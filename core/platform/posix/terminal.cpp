#include "core/platform/terminal.h"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace lexiscope::platform {
namespace {

std::atomic<void (*)()> interruptHandler = nullptr;
std::atomic<void (*)()> graceHandler = nullptr;

void startGrace(int /*signal*/) {
    interruptHandler.load()();
    const itimerval grace{.it_value = {.tv_usec = 500'000}};
    setitimer(ITIMER_REAL, &grace, nullptr);
}

void endGrace(int /*signal*/) {
    graceHandler.load()();
}

}  // namespace

bool isTerminal(Stream stream) {
    return isatty(stream == Stream::Input    ? STDIN_FILENO
                  : stream == Stream::Output ? STDOUT_FILENO
                                             : STDERR_FILENO) != 0;
}

void prepareProcess() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void borrowTerminal() {}

void catchInterrupts(void (*onInterrupt)(), void (*afterGrace)()) {
    interruptHandler = onInterrupt;
    graceHandler = afterGrace;
    struct sigaction action {};
    action.sa_handler = endGrace;
    action.sa_flags = SA_RESTART;
    sigaction(SIGALRM, &action, nullptr);
    action.sa_handler = startGrace;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

void exitAtOnce(std::string_view message, int status) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(status);
}

const char* defaultShell() {
    return "sh";
}

}  // namespace lexiscope::platform
