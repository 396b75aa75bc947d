#include "core/text/corpus.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"

namespace lexiscope {
namespace {

std::vector<Path> filesUnder(const Path& path) {
    if (!std::filesystem::is_directory(path)) return {path};
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        if (entry.is_regular_file() && !isHidden(entry.path().lexically_relative(path))) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

/// A word processor's file is a zip too, but its members are markup.
void refuseOfficeMember(const std::string& name) {
    const Path member(name);
    if (member.filename() == "[Content_Types].xml" || member.filename() == "mimetype") {
        throw Error("{} is an office document or e-book. Save it as plain text first.", member.parent_path().string());
    }
}

void requireText(const Corpus& corpus) {
    if (trimmed(corpus.text).empty()) throw Error("{} holds no text.", corpus.source);
}

}  // namespace

Corpus readCorpus(const Path& path, const std::string& encoding, const Progress& progress) {
    const Path whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    Corpus corpus{.name = whole.filename(), .source = whole};
    const uint64_t limit = limits::textBytes();

    const std::vector<Path> files = filesUnder(path);
    for (size_t i = 0; i < files.size(); ++i) {
        InputFile file(files[i]);
        do {
            refuseOfficeMember(file.name());
            if (!corpus.text.empty()) corpus.text.append(fileBreak).append("\n");
            const size_t start = corpus.text.size();
            if (start > 0 || corpus.files.empty()) corpus.files.emplace_back();
            corpus.files.back() = file.name();
            TextReader reader(file, encoding);
            while (const auto line = reader.nextLine()) {
                corpus.text.append(*line).append("\n");
                if (corpus.text.size() > limit) {
                    throw Error("{} is over {}, the most that fits here. Use a part of it.", corpus.source,
                                formatBytes(limit));
                }
                if (reader.lineNumber() % 4096 == 1) {
                    progress.step("Reading",
                                  (static_cast<double>(i) + file.fractionRead()) / static_cast<double>(files.size()));
                }
            }
            const std::string_view added = std::string_view(corpus.text).substr(start);
            if (added.starts_with("%PDF-") || added.starts_with("{\\rtf")) {
                throw Error("{} is a PDF or RTF document. Save it as plain text first.", file.name());
            }
            if (looksLikeHtml(added)) {
                corpus.warnings.push_back(fmt::format("{} is a web page; its HTML tags count as text.", file.name()));
            }
        } while (file.nextMember());
    }
    requireText(corpus);
    return corpus;
}

Corpus pastedCorpus(std::string name, std::string_view text) {
    QString lines = qString(text).replace("\r\n", "\n").replace('\r', '\n').remove(QChar::Null);
    if (!lines.endsWith('\n')) lines += '\n';
    Corpus corpus{.name = std::move(name),
                  .source = "pasted text",
                  .text = lines.toStdString(),
                  .textDefaults = {{"sentences", "line"}, {"documents", "line"}}};
    requireText(corpus);
    return corpus;
}

}  // namespace lexiscope
