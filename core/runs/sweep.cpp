#include "core/runs/sweep.h"

#include "core/base/strings.h"
#include "core/models/catalogue.h"

namespace lexiscope {

std::vector<RunRequest> expandSweep(const RunRequest& request) {
    constexpr size_t mostRuns = 500;
    const Declaration& declaration = familyNamed(request.model).declaration;
    std::vector<RunRequest> requests{request};
    for (const std::string& each : request.varied) {
        const size_t sign = each.find('=');
        std::string name(trimmed(std::string_view(each).substr(0, sign)));
        name.erase(0, name.find_first_not_of('-'));
        const auto setting = std::ranges::find(declaration, name, &Setting::name);
        if (sign == std::string::npos || setting == declaration.end()) {
            throw UsageError("--vary takes a setting of {} and its values, as in seed=1,2,3, not {}.", request.model,
                             inQuotes(each));
        }
        std::vector<RunRequest> longer;
        for (const RunRequest& earlier : requests) {
            for (const std::string_view text : split(std::string_view(each).substr(sign + 1), ',')) {
                const Json value = setting->parse(text);
                RunRequest& next = longer.emplace_back(earlier);
                next.change({{name, value}});
                next.name =
                    fmt::format("{} {}={}", next.name.empty() ? request.model : next.name, name, settingText(value));
            }
        }
        requests = std::move(longer);
        if (requests.size() > mostRuns) throw UsageError("That is over {} runs. Vary fewer values.", mostRuns);
    }
    return requests;
}

std::vector<RunPlan> planRuns(const Path& workspace, const std::vector<RunRequest>& requests, const Progress& progress,
                              const RunPlan* earlier) {
    std::vector<RunPlan> plans;
    plans.reserve(requests.size());
    for (const RunRequest& request : requests) {
        progress.step("Checking", static_cast<double>(plans.size()) / static_cast<double>(requests.size()));
        plans.push_back(planRun(workspace, request, progress, plans.empty() ? earlier : &plans.back()));
        plans.back().data = {};  // Each trainer makes its own split.
    }
    return plans;
}

std::vector<Run> addRuns(Workspace& workspace, const std::vector<RunRequest>& requests, Status status,
                         const Progress& progress, const RunPlan* earlier) {
    std::vector<RunPlan> plans = planRuns(workspace.folder(), requests, progress, earlier);
    progress.step("Saving", 1);
    std::vector<Run> runs;
    runs.reserve(plans.size());
    for (RunPlan& plan : plans) runs.push_back(addRun(workspace, plan, status));
    return runs;
}

}  // namespace lexiscope
