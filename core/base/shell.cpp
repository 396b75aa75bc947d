#include "core/base/shell.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/platform/terminal.h"

namespace lexiscope {
namespace {

/// Windows PowerShell 5 drops an empty argument and the double quotes within one, and a final backslash escapes the
/// quote that it adds after a word with spaces. PowerShell 7, which calls itself Core, passes them all on.
bool troublesPowerShell(const std::string& word) {
    static const QRegularExpression troublesome(
        R"(\A\z|"|\s.*\\\z)",
        QRegularExpression::DotMatchesEverythingOption | QRegularExpression::UseUnicodePropertiesOption);
    return qString(word).contains(troublesome);
}

/// Quotes a word as the C runtime of Windows reads it. PowerShell 5 passes such a word on untouched.
std::string windowsArgument(const std::string& word) {
    static const QRegularExpression backslashes(R"((\\+)(?="|\z))");
    return '"' + wholeQString(word).replace(backslashes, R"(\1\1)").replace('"', R"("")").toStdString() + '"';
}

}  // namespace

Shell usersShell() {
    const QString name = QFileInfo(qEnvironmentVariable("SHELL", platform::defaultShell())).baseName().toLower();
    return name == "fish" ? Shell::Fish : name == "pwsh" || name == "powershell" ? Shell::PowerShell : Shell::Posix;
}

std::string shellWord(const std::string& word, Shell shell) {
    static const QRegularExpression plain(R"(\A[\w./:,+@-]+\z)");
    // PowerShell gives commas and @ a meaning, and cuts a word that starts with one dash at a dot or a colon.
    static const QRegularExpression plainToPowerShell(R"(\A(--\w[\w-]*|-[a-z]|[\w./][\w./:+\\-]*)\z)");
    QString text = wholeQString(word);
    if (text.contains(shell == Shell::PowerShell ? plainToPowerShell : plain)) return word;
    switch (shell) {
        case Shell::Posix: text.replace('\'', R"('\'')"); break;
        case Shell::Fish: text.replace('\\', R"(\\)").replace('\'', R"(\')"); break;
        case Shell::PowerShell: text.replace(QRegularExpression("(['‘’‚‛])"), R"(\1\1)"); break;
    }
    return '\'' + text.toStdString() + '\'';
}

std::string shellLine(const std::string& command, const std::vector<std::string>& arguments, Shell shell) {
    std::string line = command;
    for (const std::string& word : arguments) {
        line += shell == Shell::PowerShell && troublesPowerShell(word)
                    ? fmt::format(" $(if ($PSEdition -eq 'Core') {{{}}} else {{{}}})", shellWord(word, shell),
                                  shellWord(windowsArgument(word), shell))
                    : ' ' + shellWord(word, shell);
    }
    return line;
}

}  // namespace lexiscope
