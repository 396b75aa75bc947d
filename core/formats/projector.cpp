#include "core/formats/projector.h"

#include <algorithm>

namespace lexiscope {
namespace {

/// The only visible file in `folder` that `fits`; the error names what was looked for.
Path onlyFileIn(const Path& folder, std::string_view what, std::string_view advice,
                const std::function<bool(const Path&)>& fits) {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const Path name = entry.path().filename();
        if (entry.is_regular_file() && !isHidden(name) && fits(entry.path())) found.push_back(name);
    }
    if (found.size() == 1) return folder / found.front();
    std::ranges::sort(found);
    throw Error("{} should hold one file of {}, but has {}. {}", folder.string(), what,
                found.empty() ? "none" : listSome(found), advice);
}

bool namedLikeLabels(const Path& path) {
    const QString name = qString(path.filename().string()).toLower();
    return name.contains("meta") || name.contains("label");
}

}  // namespace

bool looksLikeProjectorRows(const std::vector<std::string>& firstLines) {
    return !firstLines.empty() && std::ranges::all_of(firstLines, [](const std::string& line) {
        return trimmed(line).find('\t') != std::string::npos &&
               std::ranges::all_of(splitFields(line), NumberReader::isNumber);
    });
}

Path projectorVectorsIn(const Path& folder, const std::string& encoding) {
    return onlyFileIn(folder, "Embedding Projector vectors", "Choose the file to import.", [&](const Path& path) {
        return !namedLikeLabels(path) && looksLikeProjectorRows(firstLinesOf(path, encoding));
    });
}

std::vector<std::string> readProjectorLabels(const Path& vectors, const VectorFileOptions& options) {
    InputFile file(!options.labels.empty()
                       ? options.labels
                       : onlyFileIn(std::filesystem::absolute(vectors).parent_path(),
                                    "labels for these Embedding Projector vectors, with “meta” or “label” in its name",
                                    "Name the labels with --labels.", [&](const Path& path) {
                                        return namedLikeLabels(path) && !equivalent(path, vectors);
                                    }));
    TextReader reader(file, options.encoding);
    reader.limitAsList();
    std::vector<std::string> labels;
    bool first = true;
    while (const auto line = reader.nextLine()) {
        if (line->empty()) continue;
        // Only metadata of several columns has a header row.
        if (std::exchange(first, false) && trimmed(*line).find('\t') != std::string::npos) continue;
        labels.emplace_back(line->substr(0, line->find('\t')));
    }
    return labels;
}

}  // namespace lexiscope
