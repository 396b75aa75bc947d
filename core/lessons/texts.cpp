#include "core/lessons/texts.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/formats/task_file.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

/// Returns the offset just after the first paragraph break from `position` on, or else line break, or else space.
size_t blockEnd(std::string_view text, size_t position) {
    constexpr size_t longestParagraph = 8000;
    if (position >= text.size()) return text.size();
    const std::string_view ahead = text.substr(position, longestParagraph);
    for (const std::string_view gap : {"\n\n", "\n", " "}) {
        if (const size_t found = ahead.find(gap); found != std::string_view::npos) return position + found + gap.size();
    }
    while (position < text.size() && (text[position] & 0xC0) == 0x80) ++position;
    return position;
}

/// Estimates the number of words. In text without spaces, twenty bytes count as a word.
size_t roughWordCount(std::string_view text) {
    size_t words = 0;
    for (size_t i = 1; i < text.size(); ++i) words += isAsciiSpace(text[i]) && !isAsciiSpace(text[i - 1]) ? 1 : 0;
    return std::max(words, text.size() / 20);
}

void endLine(MappedString& text) {
    if (!text.ends_with('\n')) text += '\n';
}

/// Moves 30% of the spaces by one character, provided that no word becomes empty.
std::string withBreaksMisplaced(std::string_view text) {
    Random random(1);
    std::u32string letters = qString(text).toStdU32String();
    const auto isLetter = [&](size_t position) {
        return position < letters.size() && !QChar::isSpace(letters[position]);
    };
    for (size_t i = 1; i + 1 < letters.size(); ++i) {
        if (letters[i] != U' ' || random.below(10) >= 3) continue;
        if (isLetter(i + 1) && isLetter(i + 2)) {
            std::swap(letters[i], letters[i + 1]);
            ++i;
        } else if (isLetter(i - 1) && isLetter(i - 2)) {
            std::swap(letters[i], letters[i - 1]);
        }
    }
    return QString::fromStdU32String(letters).toStdString();
}

void applyChange(Corpus& corpus, LessonText::Change change) {
    using enum LessonText::Change;
    if (change == Unspaced) std::erase(corpus.text, ' ');
    if (change == Misplaced) corpus.text = withBreaksMisplaced(corpus.text);
    if (change != Unlabelled) return;
    std::string text;
    for (const Example& example : TaskFile(corpus, Json::object()).task().examples) text += example.text + '\n';
    corpus.text = text;
    corpus.textDefaults = {{"sentences", "line"}, {"documents", "line"}};
}

}  // namespace

MappedString evenSlice(std::string_view text, size_t words) {
    constexpr size_t blockBytes = 400;
    const double share = static_cast<double>(words) / static_cast<double>(std::max<size_t>(1, roughWordCount(text)));
    if (words == 0 || share >= 1) return MappedString(text);
    MappedString slice;
    for (size_t position = 0; position < text.size();) {
        const size_t end = blockEnd(text, position + blockBytes);
        if (static_cast<double>(slice.size()) <= share * static_cast<double>(position)) {
            slice += text.substr(position, end - position);
            endLine(slice);
        }
        position = end;
    }
    return slice;
}

MadeText makeLessonText(const Path& workspace, const LessonText& text, const std::string& source,
                        const Progress& progress) {
    // A sample of a stored task keeps its labels.
    MadeText made{!text.lines.empty()                ? pastedCorpus(text.name, join(text.lines, "\n"))
                  : source.starts_with(storedPrefix) ? readTaskSource(workspace, source, "utf-8", progress)
                                                     : readSource(workspace, source, "utf-8", progress)};
    Corpus& train = made.train;
    const Builtin* builtin = findBuiltinCorpus(source);
    if (builtin != nullptr && !builtin->valid.empty()) {
        made.valid = readBuiltinCorpus(builtin->valid, progress);
    } else if (text.words > 0 && !train.textDefaults.contains("format")) {
        const size_t cut = blockEnd(train.text, train.text.size() / 10 * 9);
        if (cut < train.text.size())
            made.valid = Corpus{"End of " + train.name, train.source, train.text.substr(cut), train.textDefaults};
        train.text.resize(cut);
        endLine(train.text);
    }
    train.text = evenSlice(train.text, text.words);
    if (made.valid) {
        // A very small sample is for a quick trial, so its validation text is kept smaller than its training text.
        made.valid->text =
            evenSlice(made.valid->text, text.words > 0 && text.words < 10'000 ? text.words / 4 + 1 : 20'000);
        made.valid->name += ", sampled";
    }
    applyChange(train, text.change);
    if (made.valid) applyChange(*made.valid, text.change);
    train.name = !text.title.empty() ? text.title
                                     : fmt::format("{}, about {}", train.name,
                                                   countOf(std::min(text.words > 0 ? text.words : SIZE_MAX,
                                                                    roughWordCount(train.text) * 11 / 10),
                                                           "word"));
    // The source is changed so that the sample is not mistaken for the built-in corpus.
    const std::string origin = text.lines.empty() ? "part of " + train.source : "a lesson";
    train.source = origin;
    if (made.valid) made.valid->source = origin;
    return made;
}

}  // namespace lexiscope
