#include "app/cli/terminal.h"

#include <QRegularExpression>

#include <algorithm>
#include <atomic>
#include <iostream>

#include "core/base/strings.h"
#include "core/platform/terminal.h"

namespace lexiscope::cli {
namespace {

std::atomic<bool> signalled = false;
std::atomic<bool> patient = false;

void giveUp() {
    if (!patient) platform::exitAtOnce("\nError: Cancelled.\n", 130);
}

}  // namespace

Terminal::Terminal() : interactive_(platform::isTerminal(platform::Stream::Errors)) {
    platform::catchInterrupts([] { signalled = true; }, giveUp);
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
    return platform::isTerminal(platform::Stream::Output) ? harmless(text) : text;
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
    if (!platform::isTerminal(platform::Stream::Input)) return false;
    std::cerr << harmless(question) << " [y/N] ";
    std::string answer;
    return std::getline(std::cin, answer) && !interrupted() && (answer.starts_with('y') || answer.starts_with('Y'));
}

}  // namespace lexiscope::cli
