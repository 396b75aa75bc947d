#include "app/cli/terminal.h"

#include <QRegularExpression>

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>

#include "core/base/strings.h"

namespace lexiscope::cli {
namespace {

std::atomic<bool> signalled = false;
std::atomic<bool> patient = false;

void giveUp(int /*signal*/) {
    if (patient) return;
    constexpr std::string_view message = "\nError: Cancelled.\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(130);
}

void askToStop(int /*signal*/) {
    signalled = true;
    const itimerval grace{.it_value = {.tv_usec = 500'000}};
    setitimer(ITIMER_REAL, &grace, nullptr);
}

}  // namespace

Terminal::Terminal() : interactive_(isatty(STDERR_FILENO) != 0) {
    struct sigaction action {};
    action.sa_handler = askToStop;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGALRM, giveUp);
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the file size limit then fails with an error.
}

void Terminal::waitWhenInterrupted() {
    patient = true;
}

bool Terminal::interrupted() {
    return signalled;
}

std::string Terminal::harmless(std::string_view text) {
    static const QRegularExpression controls(R"([^\P{Cc}\n\t])");
    return qString(text).replace("\r\n", "\n").replace(controls, "\uFFFD").toStdString();
}

std::string Terminal::forOutput(const std::string& text) {
    return isatty(STDOUT_FILENO) != 0 ? harmless(text) : text;
}

Progress Terminal::progress() {
    return {[this](std::string_view stage, double fraction) { showBar(fraction, stage); }, interrupted};
}

void Terminal::showBar(double fraction, std::string_view label) {
    if (sinceBar_.seconds() < (interactive_ ? 0.1 : 5)) return;
    sinceBar_.restart();
    if (!interactive_) return say(fmt::format("{:3.0f}% {}", 100 * fraction, label));
    constexpr int width = 16;
    const int filled = std::clamp(static_cast<int>(fraction * width), 0, width);
    std::cerr << fmt::format("\r{:█<{}}{:░<{}} {:3.0f}% {}\x1b[K", "", filled, "", width - filled, 100 * fraction,
                             label);
    barShown_ = true;
}

void Terminal::clearBar() {
    if (std::exchange(barShown_, false)) std::cerr << "\r\x1b[K";
}

void Terminal::say(std::string_view line) {
    clearBar();
    std::cerr << harmless(line) << '\n';
}

void Terminal::warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) say("Warning: " + warning);
}

bool Terminal::confirm(std::string_view question) {
    if (isatty(STDIN_FILENO) == 0) return false;
    std::cerr << harmless(question) << " [y/N] ";
    std::string answer;
    return std::getline(std::cin, answer) && !interrupted() && (answer.starts_with('y') || answer.starts_with('Y'));
}

}  // namespace lexiscope::cli
