#include "core/store/run_record.h"

#include <cmath>

#include "core/base/strings.h"

namespace lexiscope {
namespace {

Json positionJson(const Position& position) {
    return Json::array({position.step, position.epoch, position.seconds});
}

Position positionIn(const Json& list) {
    return {list.at(0), list.at(1), list.at(2)};
}

}  // namespace

RunRecord RunRecord::of(Workspace& workspace, const Run& run) {
    return {run, listSnapshots(workspace, run.id), loadMetrics(workspace, run.id), loadResults(workspace, run.id)};
}

void RunRecord::dropWeights() {
    if (!snapshots.empty()) run.summary.chosenStep = chosenSnapshot(snapshots).position.step;
    snapshots.clear();
    for (auto& [role, base] : run.bases) base.weights.clear();
}

Json RunRecord::json() const {
    Json json{{"id", run.id},
              {"name", run.name},
              {"author", run.author},
              {"note", run.note},
              {"model", run.model},
              {"status", statusName(run.status)},
              {"message", run.message},
              {"settings", run.settings},
              {"summary", run.summary.json()},
              {"warnings", run.warnings},
              {"corpora", run.corpora},
              {"parents", run.parents},
              {"version", run.version},
              {"created", run.created},
              {"results", results},
              {"bases", Json::object()},
              {"snapshots", Json::array()},
              {"metrics", Json::object()}};
    for (const auto& [role, base] : run.bases)
        json["bases"][role] = {
            {"name", base.name}, {"model", base.model}, {"settings", base.settings}, {"weights", base.weights}};
    for (const StoredSnapshot& each : snapshots) {
        json["snapshots"].push_back({{"at", positionJson(each.position)},
                                     {"weights", each.weights},
                                     {"best", each.best},
                                     {"keep", each.keep},
                                     {"state", each.state},
                                     {"cursor", each.cursor}});
    }
    for (const auto& [name, curve] : curves) {
        Json& points = json["metrics"][name];
        for (const auto& [position, value] : curve) {
            // JSON has no infinity.
            points.emplace_back(positionJson(position))
                .push_back(std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value)));
        }
    }
    return json;
}

RunRecord RunRecord::from(const Json& json) {
    RunRecord record{.run = {.id = json.at("id"),
                             .name = requireName(json.at("name").get<std::string>()),
                             .note = json.at("note"),
                             .model = json.at("model"),
                             .status = statusNamed(json.at("status").get<std::string>()),
                             .message = json.at("message"),
                             .settings = json.at("settings"),
                             .summary = RunSummary::from(json.at("summary")),
                             .warnings = json.at("warnings"),
                             .corpora = json.at("corpora"),
                             .parents = json.at("parents"),
                             .version = json.at("version"),
                             .created = json.at("created"),
                             .author = json.at("author")},
                     .results = Json::array()};
    for (const auto& [role, base] : json.at("bases").items())
        record.run.bases[role] = {base.at("name"), base.at("model"), base.at("settings"), base.at("weights")};
    for (const Json& each : json.at("snapshots"))
        record.snapshots.push_back({positionIn(each.at("at")), each.at("weights"), each.at("best"), each.at("keep"),
                                    each.at("state"), each.at("cursor")});
    for (const auto& [name, points] : json.at("metrics").items()) {
        for (const Json& point : points) {
            const Json& value = point.at(3);
            record.curves[name].push_back(
                {positionIn(point), value.is_string() ? parseNumber<double>(value.get<std::string>()).value_or(NAN)
                                                      : value.get<double>()});
        }
    }
    for (const Json& each : json.at("results")) record.results.push_back(each);
    return record;
}

}  // namespace lexiscope
