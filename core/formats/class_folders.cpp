// Datasets with a folder for each class and a file for each example, such as IMDb reviews and 20 Newsgroups.
#include <set>

#include "core/base/strings.h"
#include "core/formats/markup.h"
#include "core/formats/sheet.h"
#include "core/text/task.h"

namespace lexiscope {

Corpus withClassFolders(Corpus data) {
    static const std::set<QString> splits{"train", "training", "dev", "val", "valid", "validation", "test"};
    // Files that lie beside the folders, such as a README, have no class.
    Path top = data.files.empty() ? Path() : Path(data.files.front().name).parent_path();
    for (const Corpus::File& file : data.files) {
        while (Path(file.name).lexically_relative(top).string().starts_with("..")) top = top.parent_path();
    }
    Json runs = Json::array();
    std::set<Path> folders;
    for (const Corpus::File& file : data.files) {
        const Path folder = Path(file.name).lexically_relative(top).parent_path();
        if (!folder.empty() &&
            (file.type == FileKind::Table || file.type == FileKind::Json || file.type == FileKind::Treebank))
            return data;
        if (!folder.empty()) folders.insert(folder);
        if (runs.empty() || runs.back()[0] != folder.generic_string())
            runs.push_back(Json::array({folder.generic_string(), 0}));
        runs.back()[1] = runs.back()[1].get<size_t>() + 1;
    }
    const auto isSplit = [](const Path& folder) { return splits.contains(qString(folder.string()).toLower()); };
    if (folders.size() > 1 && !std::ranges::all_of(folders, isSplit)) data.textDefaults[classFoldersKey] = runs;
    return data;
}

Sheet readClassFolders(const Corpus& corpus) {
    Sheet sheet{.format = "folders", .columns = {"label", "text"}, .named = true};
    const std::vector<std::string_view> texts = filesOf(corpus, sheet);
    const auto runs = valueOr(corpus.textDefaults, classFoldersKey, Json::array());
    if (runs.empty()) throw Error("{} has no folder for each class.", corpus.name);
    const bool hasMarkup = hasInlineMarkup(corpus.text);
    Words loose;
    size_t file = 0;
    for (const Json& run : runs) {
        const std::string folder = run.at(0);
        if (folder.find('/') != std::string::npos)
            throw Error("{} has folders within folders, such as {}. Choose the one that holds a folder for each class.",
                        corpus.name, folder);
        for (const size_t end = std::min(texts.size(), file + run.at(1).get<size_t>()); file < end; ++file) {
            const std::string text = hasMarkup ? withoutInlineMarkup(texts[file]) : std::string(texts[file]);
            if (folder.empty()) loose.push_back(Path(sheet.files[file]).filename().string());
            if (!folder.empty()) sheet.rows.push_back({file, 1, {folder, qString(text).simplified().toStdString()}});
        }
    }
    if (hasMarkup)
        sheet.warnings.emplace_back("Took the HTML tags out of the texts, and decoded references such as &amp;.");
    if (!loose.empty())
        sheet.warnings.push_back(fmt::format("Left out as lying in no class's folder: {}.", listSome(loose)));
    return sheet;
}

}  // namespace lexiscope
