#include "core/lessons/measures.h"

#include <algorithm>

#include "core/runs/seeds.h"

namespace lexiscope {
namespace {

double recordedMetric(const Measure::Subject& subject) {
    const std::string name = subject.options.text("name");
    const Curves curves = loadMetrics(subject.workspace, subject.run.id);
    if (!curves.contains(name)) throw Error("{} recorded no {}.", inQuotes(subject.run.name), inQuotes(name));
    const std::string at = subject.options.text("at");
    if (at != "chosen") return (at == "start" ? curves.at(name).front() : curves.at(name).back()).value;
    return valueAt(curves, name, chosenStep(subject.workspace, subject.run)).value_or(curves.at(name).front().value);
}

}  // namespace

Setting measureOption(std::string name, Json initial) {
    return {.name = std::move(name), .initial = std::move(initial), .max = 1e6};
}

void Measure::check(const Json& given, bool withRun) const {
    if (needsRun != withRun)
        throw Error("the measure {} {}.", inQuotes(name), needsRun ? "needs a “run”" : "takes no “run”");
    std::vector<std::string> names(options.size());
    std::ranges::transform(options, names.begin(), &Setting::name);
    for (const auto& item : given.items()) {
        if (std::ranges::count(names, item.key()) == 0)
            throw Error("the measure {} has no option {}. It has {}.", inQuotes(name), inQuotes(item.key()),
                        names.empty() ? "none" : join(names, ", "));
    }
    Settings(options, given);
}

const std::vector<Measure>& allMeasures() {
    static const std::vector<Measure> measures = [] {
        std::vector<Measure> all{
            {"metric",
             {measureOption("name", "valid/perplexity"),
              {.name = "at", .initial = "chosen", .choices = {"chosen", "start", "end"}}},
             recordedMetric},
            {"vocabulary",
             {},
             [](const Measure::Subject& subject) { return static_cast<double>(subject.run.summary.vocabulary); }},
            {"speed", {}, [](const Measure::Subject& subject) {
                 return std::round(subject.run.summary.tokensPerSecond);
             }}};
        for (const auto group : {languageMeasures, wordMeasures, networkMeasures})
            std::ranges::move(group(), std::back_inserter(all));
        return all;
    }();
    return measures;
}

const Measure& measureNamed(const std::string& name) {
    std::vector<std::string> names;
    for (const Measure& measure : allMeasures()) {
        if (measure.name == name) return measure;
        names.push_back(measure.name);
    }
    throw Error("there is no measure {}. Choose from {}.", inQuotes(name), join(names, ", "));
}

}  // namespace lexiscope
