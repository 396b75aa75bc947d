#include <fmt/compile.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/formats/vector_file.h"

namespace lexiscope {

std::vector<std::string> writableWords(const WordList& words, const std::string& format, Warnings& warnings) {
    WordList taken = words;
    std::vector<std::string> result;
    std::vector<std::string> renamed;
    std::vector<std::string> spaced;
    for (size_t id = 0; id < words.size(); ++id) {
        std::string word(words[id]);
        const bool spaceSurvives =
            format == "projector" || (format != "word2vec-binary" && format != "arpa" && trimmed(word) == word);
        std::ranges::replace_if(
            word, [&](char c) { return isAsciiSpace(c) && (c != ' ' || !spaceSurvives); }, '_');
        if (word != words[id] || word.empty()) {
            while (word.empty() || taken.find(word)) word += '_';
            taken.add(word);
            renamed.push_back(fmt::format("{} as {}", inQuotes(words[id]), inQuotes(word)));
        }
        if (format != "projector" && word.find(' ') != std::string::npos) spaced.push_back(inQuotes(word));
        result.push_back(std::move(word));
    }
    if (!renamed.empty()) {
        warnings.push_back(fmt::format("This format cannot hold the spaces in some words, which were renamed: {}.",
                                       listSome(renamed)));
    }
    if (!spaced.empty())
        warnings.push_back(fmt::format("Other tools may misread words with spaces: {}.", listSome(spaced)));
    return result;
}

const std::vector<std::string>& vectorFormats() {
    static const std::vector<std::string> formats{"word2vec-text", "word2vec-binary", "glove", "projector"};
    return formats;
}

Warnings writeVectorFile(const Path& path, const std::string& format, const WordList& words, size_t dimension,
                         const std::function<std::vector<float>(WordId)>& row, const Progress& progress) {
    Warnings warnings;
    const std::vector<std::string> names = writableWords(words, format, warnings);
    const bool projector = format == "projector";
    const bool binary = format == "word2vec-binary";
    if (projector) {
        std::error_code reportedOnOpening;
        std::filesystem::create_directories(path, reportedOnOpening);
    }

    OutputFile file(projector ? path / "vectors.tsv" : path);
    std::string block = format.starts_with("word2vec") ? fmt::format("{} {}\n", names.size(), dimension) : "";
    for (WordId id = 0; id < names.size(); ++id) {
        const std::vector<float> values = row(id);
        if (!projector) block.append(names[id]).append(" ");
        if (binary) {
            block.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)).append("\n");
        } else {
            // The shortest digits that read back as the same float.
            for (const float value : values)
                fmt::format_to(std::back_inserter(block), FMT_COMPILE("{}{}"), value, projector ? '\t' : ' ');
            block.back() = '\n';
        }
        if (id % 1024 == 0) {
            progress.step("Writing", static_cast<double>(id) / static_cast<double>(names.size()));
            file.write(std::exchange(block, {}));
        }
    }
    file.write(block);
    file.commit();
    if (projector) writeFile(path / "metadata.tsv", join(names, "\n") + '\n');
    return warnings;
}

}  // namespace lexiscope
