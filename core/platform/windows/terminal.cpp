#include "core/platform/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <atomic>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace lexiscope::platform {
namespace {

std::atomic<void (*)()> interruptHandler = nullptr;
std::atomic<void (*)()> graceHandler = nullptr;
UINT formerCodePage = 0;

HANDLE handleOf(Stream stream) {
    return GetStdHandle(stream == Stream::Input    ? STD_INPUT_HANDLE
                        : stream == Stream::Output ? STD_OUTPUT_HANDLE
                                                   : STD_ERROR_HANDLE);
}

/// The code page belongs to the console, and would outlast the program.
void restoreCodePage() {
    if (formerCodePage != 0) SetConsoleOutputCP(formerCodePage);
}

void prepareConsole() {
    if (formerCodePage == 0) formerCodePage = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    for (const Stream stream : {Stream::Output, Stream::Errors}) {
        if (DWORD mode = 0; GetConsoleMode(handleOf(stream), &mode) != 0)
            SetConsoleMode(handleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

/// Windows calls this on a new thread. If it returns FALSE, the program ends.
BOOL WINAPI onConsoleEvent(DWORD event) {
    static std::atomic<bool> interrupted = false;
    if (interrupted.exchange(true)) {
        restoreCodePage();
        return FALSE;
    }
    interruptHandler.load()();
    Sleep(500);
    graceHandler.load()();
    // When the console is closing, returning would end the program. Waiting leaves a trainer a few seconds to save.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

bool isTerminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) != 0;
}

void prepareProcess() {
    // The manifest makes the arguments and the system's narrow functions UTF-8. This does the same for the C library.
    std::setlocale(LC_CTYPE, ".UTF8");
    for (FILE* stream : {stdin, stdout, stderr}) {
        if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
    }
    prepareConsole();
    std::atexit(restoreCodePage);
}

void borrowTerminal() {
    // A stream that already leads to a file or a pipe stays as it is.
    const bool hasOutput = _fileno(stdout) >= 0;
    const bool hasErrors = _fileno(stderr) >= 0;
    if ((hasOutput && hasErrors) || AttachConsole(ATTACH_PARENT_PROCESS) == 0) return;
    if (!hasOutput) std::freopen("CONOUT$", "wb", stdout);
    if (!hasErrors) std::freopen("CONOUT$", "wb", stderr);
    std::cout.clear();
    std::cerr.clear();
    prepareConsole();
}

void catchInterrupts(void (*onInterrupt)(), void (*afterGrace)()) {
    graceHandler = afterGrace;
    if (interruptHandler.exchange(onInterrupt) == nullptr) SetConsoleCtrlHandler(onConsoleEvent, TRUE);
}

void exitAtOnce(std::string_view message, int status) {
    DWORD written = 0;
    WriteFile(handleOf(Stream::Errors), message.data(), static_cast<DWORD>(message.size()), &written, nullptr);
    restoreCodePage();
    TerminateProcess(GetCurrentProcess(), status);
    std::_Exit(status);
}

const char* defaultShell() {
    return "powershell";
}

}  // namespace lexiscope::platform
