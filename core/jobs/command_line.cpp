#include "core/jobs/command_line.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/settings.h"
#include "core/base/strings.h"
#include "core/store/workspace.h"

namespace lexiscope {
namespace {

std::string shellWord(const std::string& word) {
    constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@";
    if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
    return '\'' + qString(word).replace('\'', R"('\'')").toStdString() + '\'';
}

}  // namespace

std::string commandLine(const Path& workspace, const std::string& command, const std::vector<std::string>& arguments,
                        const Json& options) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : options.items()) {
        for (const Json& each : value) {  // a value that is not a list counts as a list of one
            flags.push_back(fmt::format("{}{}", name.size() == 1 ? "-" : each == false ? "--no-" : "--", name));
            if (!each.is_boolean()) flags.push_back(settingText(each));
        }
    }
    if (workspace != std::filesystem::weakly_canonical(defaultWorkspaceFolder()))
        flags.insert(flags.end(), {"--workspace", workspace});

    // An argument that starts with a dash must follow "--", and so must come last.
    const bool dashed =
        std::ranges::any_of(arguments, [](const std::string& argument) { return argument.starts_with('-'); });
    if (dashed) flags.emplace_back("--");
    flags.insert(dashed ? flags.end() : flags.begin(), arguments.begin(), arguments.end());
    std::string line = "lexiscope-cli " + command;
    for (const std::string& word : flags) line += ' ' + shellWord(word);
    return line;
}

}  // namespace lexiscope
