#include "core/runs/command_line.h"

#include <algorithm>

#include "core/base/settings.h"
#include "core/base/strings.h"
#include "core/models/catalogue.h"
#include "core/store/workspace.h"

namespace lexiscope {

Json trainOptions(const RunRequest& request) {
    const Family& family = familyNamed(request.model);
    const bool isTask = family.learnsFrom != Family::Data::Text && !request.sources.contains("train-target");
    const std::map<std::string, std::string> flags{
        {"train", isTask ? "task" : "corpus"}, {"train-target", "target"}, {"base", "base-text"}};
    Json options = Json::object();
    for (const char* role : {"train", "train-target", "valid", "valid-target", "test", "test-target", "base"}) {
        if (request.sources.contains(role) && !request.sources.at(role).empty())
            options[flags.contains(role) ? flags.at(role) : role] = request.sources.at(role);
    }
    options.update(request.reading);
    if (!request.name.empty()) options["name"] = request.name;
    if (!request.preset.empty()) options["preset"] = request.preset;
    for (const Family::BaseRole& role : family.baseRoles) {
        if (request.parents.contains(role.name)) options[role.name] = request.parents.at(role.name).substr(0, 8);
    }
    for (const Setting& setting : family.declaration) {
        if (!request.settings.contains(setting.name)) continue;
        const Json& value = request.settings[setting.name];
        options[setting.name] = setting.initial.is_boolean() ? Json(settingText(value) == "true") : value;
    }
    if (!request.varied.empty()) options["vary"] = request.varied;
    return options;
}

std::string commandLine(const Path& workspace, const std::string& command, const std::vector<std::string>& arguments,
                        const Json& options, Shell shell) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : options.items()) {
        for (const Json& each : value) {  // a value that is not a list counts as a list of one
            flags.push_back(fmt::format("{}{}", name.size() == 1 ? "-" : each == false ? "--no-" : "--", name));
            if (!each.is_boolean()) flags.push_back(settingText(each));
        }
    }
    if (!workspace.empty() && workspace != std::filesystem::weakly_canonical(defaultWorkspaceFolder()))
        flags.insert(flags.end(), {"--workspace", workspace.string()});

    // An argument that starts with a dash must follow "--", and so must come last.
    const bool dashed =
        std::ranges::any_of(arguments, [](const std::string& argument) { return argument.starts_with('-'); });
    if (dashed) flags.emplace_back("--");
    flags.insert(dashed ? flags.end() : flags.begin(), arguments.begin(), arguments.end());
    return shellLine("lexiscope-cli " + command, flags, shell);
}

}  // namespace lexiscope
