#include "core/formats/arpa.h"

#include <fmt/compile.h>
#include <QRegularExpression>

#include <cmath>

#include "core/base/text_reader.h"
#include "core/formats/number_reader.h"
#include "core/formats/vector_file.h"

namespace lexiscope {
namespace {

constexpr std::string_view arpaHeader = "\\data\\";

class ArpaReader {
public:
    ArpaReader(const Path& path, const std::string& encoding, const Progress& progress)
        : file_(path), reader_(file_, encoding), progress_(progress) {}

    Arpa read() && {
        bool begun = false;
        bool ended = false;
        while (const auto whole = reader_.nextLine()) {
            const std::string_view line = trimmed(*whole);
            ended = begun && line == "\\end\\";
            if (ended) break;
            if (begun && !line.empty()) take(line);
            begun = begun || line == arpaHeader;
        }
        file_.verifyRest();
        if (promised_.empty())
            throw Error("{} is not an ARPA file: it has no \\data\\ line with counts under it.", file_.name());
        model_.sections.resize(promised_.size());
        for (size_t n = 0; n < promised_.size(); ++n) {
            const size_t found = model_.sections[n].size();
            if (found == promised_[n]) continue;
            const std::string gap = fmt::format("{}-gram section should have {} but has {}", n + 1,
                                                countOf(promised_[n], "row"), withCommas(found));
            if (!ended) throw Error("{} is cut off: its {}. Get a fresh copy.", file_.name(), gap);
            model_.warnings.push_back(fmt::format("By the header, the {}; all of those were loaded.", gap));
        }
        if (model_.sections[0].size() == 0) throw Error("{} has no 1-grams.", file_.name());
        if (!ended) model_.warnings.emplace_back("The file has no \\end\\ line, so its last row may be cut short.");
        numbers_.addWarning(model_.warnings);
        return std::move(model_);
    }

private:
    void take(std::string_view line) {
        static const QRegularExpression count(R"(^ngram\s+(\d+)\s*=\s*(\d+)$)");
        const size_t order = model_.sections.size();
        if (line.starts_with('\\')) {
            if (order == promised_.size() || line != fmt::format("\\{}-grams:", order + 1)) {
                throw reader_.errorHere(
                    fmt::format("{} is not the section that the header says comes next.", inQuotes(line)));
            }
            model_.sections.emplace_back();
        } else if (order > 0) {
            takeRow(splitFields(line), order);
        } else if (const auto match = count.match(qString(line)); match.captured(1).toULong() == promised_.size() + 1) {
            promised_.push_back(match.captured(2).toULongLong());
        } else {
            throw reader_.errorHere(
                fmt::format("expected “ngram {}=COUNT”, not {}.", promised_.size() + 1, inQuotes(line)));
        }
    }

    void takeRow(const std::vector<std::string_view>& fields, size_t order) {
        if (reader_.lineNumber() % 8192 == 0) progress_.step("Reading", file_.fractionRead());
        if (fields.size() != order + 1 && fields.size() != order + 2) {
            throw reader_.errorHere(
                fmt::format("a row of the {}-gram section needs a log probability, {} and perhaps a back-off weight.",
                            order, countOf(order, "word")));
        }
        Arpa::Section& section = model_.sections.back();
        section.log10s.push_back(number(fields[0]));
        if (section.log10s.back() > 0)
            throw reader_.errorHere(fmt::format("{} is above 0, so it is no log probability.", inQuotes(fields[0])));
        section.backOffs.push_back(fields.size() == order + 2 ? number(fields.back()) : 0);
        for (const std::string_view word : std::span(fields).subspan(1, order)) {
            const auto known = model_.words.find(word);
            if (known.has_value() == (order == 1)) {
                throw reader_.errorHere(inQuotes(word) + (known ? " is listed twice." : " is not among the 1-grams."));
            }
            section.words.push_back(known ? *known : model_.words.add(word));
        }
    }

    float number(std::string_view field) {
        const auto value = numbers_.read<float>(field);
        // Minus infinity is allowed: it is the logarithm of probability 0.
        if (!value || std::isnan(*value) || *value == INFINITY)
            throw reader_.errorHere(inQuotes(field) + " is not a finite number.");
        return *value;
    }

    InputFile file_;
    TextReader reader_;
    const Progress& progress_;
    NumberReader numbers_;
    std::vector<size_t> promised_;
    Arpa model_;
};

}  // namespace

bool looksLikeArpa(const Path& path, const std::string& encoding) {
    if (std::filesystem::is_directory(path)) return false;
    const std::vector<std::string> lines = firstLinesOf(path, encoding);
    return std::ranges::any_of(lines, [](const std::string& line) { return trimmed(line) == arpaHeader; });
}

Arpa readArpa(const Path& path, const std::string& encoding, const Progress& progress) {
    return ArpaReader(path, encoding, progress).read();
}

Warnings writeArpa(const Path& path, const Arpa& model, const Progress& progress) {
    Warnings warnings;
    const std::vector<std::string> names = writableWords(model.words, "arpa", warnings);
    OutputFile file(path);
    std::string block = fmt::format("{}\n", arpaHeader);
    for (size_t n = 1; n <= model.sections.size(); ++n)
        block += fmt::format("ngram {}={}\n", n, model.sections[n - 1].size());
    for (size_t n = 1; n <= model.sections.size(); ++n) {
        progress.step("Writing", static_cast<double>(n - 1) / static_cast<double>(model.sections.size()));
        const Arpa::Section& section = model.sections[n - 1];
        block += fmt::format("\n\\{}-grams:\n", n);
        for (size_t row = 0; row < section.size(); ++row) {
            // The format writes the logarithm of probability 0 as -99.
            fmt::format_to(std::back_inserter(block), FMT_COMPILE("{}"),
                           std::isinf(section.log10s[row]) ? -99 : section.log10s[row]);
            for (size_t i = 0; i < n; ++i) block.append(i == 0 ? "\t" : " ").append(names[section.words[row * n + i]]);
            if (n < model.sections.size())
                fmt::format_to(std::back_inserter(block), FMT_COMPILE("\t{}"), std::max(-99.0F, section.backOffs[row]));
            block += '\n';
            if (row % 8192 == 0) file.write(std::exchange(block, {}));
        }
    }
    file.write(block + "\n\\end\\\n");
    file.commit();
    return warnings;
}

}  // namespace lexiscope
