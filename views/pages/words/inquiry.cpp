#include "views/pages/words/inquiry.h"

#include "core/runs/command_line.h"
#include "views/pages/starter.h"

namespace lexiscope {

Json Inquiry::key() const {
    Json result{text, methodName(options.method), options.keepQueryWords, epoch.value_or(-1)};
    for (const Run& run : runs) result.push_back({run.id, run.name, run.colour, run.weights, statusName(run.status)});
    return result;
}

size_t Inquiry::count(const std::string& name, size_t otherwise, size_t least, size_t most) const {
    return std::clamp<size_t>(std::max<int64_t>(0, choice<int64_t>(name, static_cast<int64_t>(otherwise))), least,
                              most);
}

Inquiry Inquiry::ofFirstRun(std::string ownText) const {
    return {cache, {runs.front()}, std::move(ownText), {}, epoch, choices};
}

std::string Inquiry::command(const std::string& name, std::vector<std::string> arguments, Json flags) const {
    arguments.insert(arguments.begin(), runs.front().id.substr(0, 8));
    if (epoch) flags["epoch"] = *epoch;
    return commandLine(cache->workspace(), name, arguments, flags);
}

Json Inquiry::methodFlags() const {
    Json flags = Json::object();
    if (options.method != Method::CosAdd) flags["method"] = methodName(options.method);
    if (options.keepQueryWords) flags["keep-query-words"] = true;
    return flags;
}

std::vector<std::string> Inquiry::commandForEach(const std::string& name, const std::vector<std::string>& arguments,
                                                 const Json& flags) const {
    std::vector<std::string> lines;
    for (Inquiry rest = *this; !rest.runs.empty(); rest.runs.erase(rest.runs.begin()))
        lines.push_back(rest.command(name, arguments, flags));
    return lines;
}

Inquiry::Space Inquiry::spaceOf(const Run& run) const {
    Workspace workspace(cache->workspace());
    Space space{nullptr, listSnapshots(workspace, run.id), 0, {}};
    if (space.snapshots.empty()) throw Error("{} has been deleted.", inQuotes(run.name));
    space.index = snapshotAt(space.snapshots, epoch);
    const StoredSnapshot& snapshot = space.snapshots[space.index];
    space.vectors = cache->model<WordVectors>(run, snapshot.weights);

    const bool final = run.status == Status::Finished && &snapshot == &chosenSnapshot(space.snapshots);
    space.description =
        final ? fmt::format("{} × {}", countOf(space.vectors->size(), "word"), withCommas(space.vectors->dimension()))
        : snapshot.position.step == 0 ? "untrained: random vectors"
                                      : "after epoch " + epochName(snapshot.position.epoch);
    return space;
}

std::string Inquiry::textFor(const WordVectors& vectors) const {
    if (!trimmed(text).empty()) return text;
    if (vectors.find("king") && vectors.find("man") && vectors.find("woman")) return exampleAnalogy;
    return asQueryWord(vectors.word(exampleWord(vectors.vocabulary())));
}

}  // namespace lexiscope
