#include "core/text/corpus.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/text/workbook.h"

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

void requireText(const Corpus& corpus) {
    if (trimmed(corpus.text).empty()) throw Error("{} holds no text.", corpus.source);
}

/// Joins files into one text.
class CorpusReader {
public:
    CorpusReader(const Path& path, std::string encoding, const Progress& progress)
        : path_(path), files_(filesUnder(path)), encoding_(std::move(encoding)), progress_(progress) {}

    Corpus read() && {
        const Path whole =
            isStream(path_) ? path_ : std::filesystem::weakly_canonical(std::filesystem::absolute(path_));
        corpus_ = {.name = whole.filename().string(), .source = whole.string()};
        for (; done_ < files_.size(); ++done_) addFile(files_[done_]);
        if (!passedOver_.empty())
            corpus_.warnings.push_back(fmt::format("Left out as not being text: {}.", listSome(passedOver_)));
        requireText(corpus_);
        return std::move(corpus_);
    }

private:
    void addFile(const Path& path) {
        // Workbooks and documents may be zip files, which their own names identify better than their members do.
        const FileKind whole = FileKind::of(path.string(), {});
        InputFile file(path);
        if (whole.type == FileKind::Workbook && file.name() != path) {
            begin(path.string(), FileKind::Table);
            corpus_.text += workbookAsCsv(path, corpus_.warnings);
            return;
        }
        if (whole.type == FileKind::Document && file.name() != path) throw refusal(path.string(), whole);
        do {
            addMember(file);
        } while (file.nextMember());
    }

    void addMember(InputFile& file) {
        std::string start;
        if (!file.readSome(start)) return;
        const FileKind kind = FileKind::of(file.name(), start);
        const bool alone = file.name() == path_;
        if (kind.type == FileKind::Other && !alone) return passedOver_.push_back(Path(file.name()).filename().string());
        if (kind.type == FileKind::Workbook)
            throw Error("{} is a workbook that is damaged, has a password or lies in an archive. Save it as CSV first.",
                        file.name());
        if (kind.type == FileKind::Other || kind.type == FileKind::Document) throw refusal(file.name(), kind);

        begin(file.name(), kind.type);
        const size_t before = corpus_.text.size();
        TextReader reader(file, encoding_, std::move(start));
        while (const auto line = reader.nextLine()) {
            // Among several files, a line equal to fileBreak would be taken for the start of another file.
            corpus_.text.append(*line == fileBreak && !alone ? "" : *line).append("\n");
            // Plain text is mapped from disk, and only its offsets limit it. Any other format is converted in memory.
            limits::requireRoomFor(corpus_.text.size(), corpus_.source, UINT32_MAX);
            if (kind.type != FileKind::Text)
                limits::requireRoomFor(toConvert_ + corpus_.text.size() - before, corpus_.source, convertible_);
            if (reader.lineNumber() % 4096 == 1)
                progress_.step("Reading",
                               (static_cast<double>(done_) + file.fractionRead()) / static_cast<double>(files_.size()));
        }
        if (kind.type != FileKind::Text) toConvert_ += corpus_.text.size() - before;
        if (reader.lineNumber() == 0) corpus_.text += '\n';
        corpus_.textDefaults.erase(unendedKey);
        if (!reader.lineHadEnd()) corpus_.textDefaults[unendedKey] = true;
    }

    void begin(const std::string& name, FileKind::Type type) {
        if (!corpus_.files.empty()) corpus_.text.append(fileBreak).append("\n");
        corpus_.files.push_back({name, type});
    }

    static Error refusal(const std::string& name, const FileKind& kind) {
        return Error("{}", trimmed(fmt::format("{} is {}. {}", name, kind.noun, kind.advice)));
    }

    Path path_;
    std::vector<Path> files_;
    std::string encoding_;
    const Progress& progress_;
    uint64_t convertible_ = limits::textBytes();
    uint64_t toConvert_ = 0;
    size_t done_ = 0;
    Corpus corpus_;
    std::vector<std::string> passedOver_;
};

}  // namespace

std::vector<std::string_view> Corpus::partsOf(std::string_view text) {
    const std::string separator = fmt::format("\n{}\n", fileBreak);
    std::vector<std::string_view> texts;
    for (std::string_view rest = text; !rest.empty();) {
        texts.push_back(rest.substr(0, std::min(rest.find(separator), rest.size() - 1) + 1));
        rest.remove_prefix(std::min(rest.size(), texts.back().size() + separator.size() - 1));
    }
    return texts;
}

std::string Corpus::asWritten() const {
    std::string whole;
    for (const std::string_view part : parts()) whole += part;
    if (textDefaults.contains(unendedKey) && whole.ends_with('\n')) whole.pop_back();
    return whole;
}

Corpus readCorpus(const Path& path, const std::string& encoding, const Progress& progress) {
    return CorpusReader(path, encoding, progress).read();
}

std::string withUnixLineEnds(std::string_view text) {
    return qString(text).replace("\r\n", "\n").replace('\r', '\n').remove(QChar::Null).toStdString();
}

Corpus pastedCorpus(std::string name, std::string_view text) {
    Corpus corpus{std::move(name),
                  pastedSource,
                  MappedString(withUnixLineEnds(text)),
                  {{"sentences", "line"}, {"documents", "line"}}};
    if (!corpus.text.ends_with('\n')) {
        corpus.text += '\n';
        corpus.textDefaults[unendedKey] = true;
    }
    requireText(corpus);
    return corpus;
}

}  // namespace lexiscope
