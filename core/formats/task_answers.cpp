// Multiple-choice and extractive question-answering tasks, in which each example has its own possible answers.

#include <algorithm>

#include "core/base/strings.h"
#include "core/formats/task_file.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

/// Returns the number, from 1, of the choice that the label names. A label may be the answer, its number or its letter.
std::optional<int64_t> choiceMeant(const Example& example, int64_t firstNumber, bool numbered) {
    const std::string& label = example.labels.front();
    if (numbered) return parseNumber<int64_t>(label).value_or(0) + 1 - firstNumber;
    if (const auto same = std::ranges::find(example.answers, label); same != example.answers.end())
        return same - example.answers.begin() + 1;
    if (label.size() == 1 && std::isalpha(static_cast<uint8_t>(label[0])) != 0) return std::tolower(label[0]) - 'a' + 1;
    return std::nullopt;
}

/// Returns the byte offset of the occurrence of `answer` that is nearest to the character offset `character`.
size_t nearestOccurrence(std::string_view passage, std::string_view answer, int64_t character) {
    const auto distance = [&](size_t offset) {
        return std::abs(static_cast<int64_t>(characterCount(passage.substr(0, offset))) - character);
    };
    size_t best = passage.find(answer);
    for (size_t offset = best; offset < passage.size(); offset = passage.find(answer, offset + 1))
        best = distance(offset) < distance(best) ? offset : best;
    return best;
}

}  // namespace

void TaskFile::addOptions(const Choice& choice, Dataset& task) const {
    const auto cue = knownAs("asksfor question", {choice.text});
    const std::vector<std::string_view> labels = task.labels();
    const int64_t firstNumber = std::ranges::count(labels, "0") > 0 ? 0 : 1;
    const bool numbered = std::ranges::all_of(labels, [&](std::string_view label) {
        return parseNumber<int64_t>(label).value_or(INT64_MAX) <= std::ssize(choice.options);
    });
    for (size_t i = 0; i < task.examples.size(); ++i) {
        Example& example = task.examples[i];
        const Words& fields = sheet_.rows[i].fields;
        if (const std::string asks = cue ? fields[*cue] : ""; !asks.empty() && !example.text.empty())
            example.text += asks == "cause" || asks == "effect" ? fmt::format(" What was the {}?", asks) : ' ' + asks;
        for (const size_t column : choice.options) example.answers.push_back(fields[column]);
        while (example.answers.size() > 2 && example.answers.back().empty()) example.answers.pop_back();
        if (!labelled_ || example.labelled() == 0) continue;
        const int64_t meant = choiceMeant(example, firstNumber, numbered).value_or(0);
        if (meant < 1 || meant > std::ssize(example.answers))
            throw Error("{}: the label {} is none of the {}, nor the number or letter of one.", example.place,
                        inQuotes(example.labels.front()), countOf(example.answers.size(), "choice"));
        example.labels = {std::to_string(meant)};
    }
}

void TaskFile::findAnswers(const Choice& choice, Dataset& task) const {
    const auto isFound = [](const Example& example) {
        return example.second.find(example.labels.front()) < example.second.size();
    };
    if (choice.label != knownAs("answer answers answertext") ||
        (sheet_.format != "squad" && 2 * std::ranges::count_if(task.examples, isFound) <= std::ssize(task.examples)))
        return;
    task.kind = Dataset::Kind::Spans;
    const auto hint = knownAs("answerstart start");
    const auto others = knownAs("otheranswers");
    for (size_t i = 0; i < task.examples.size(); ++i) {
        Example& example = task.examples[i];
        const Words& fields = sheet_.rows[i].fields;
        example.answers = example.labels;
        example.start = nearestOccurrence(example.second, example.labels.front(),
                                          hint ? parseNumber<int64_t>(fields[*hint]).value_or(0) : 0);
        if (!others || fields[*others].empty()) continue;
        for (const std::string_view other : split(fields[*others], '\t')) example.answers.emplace_back(other);
    }
    const auto lost = std::ranges::stable_partition(task.examples, isFound);
    if (lost.empty()) return;
    task.warnings.push_back(fmt::format("Left out {} whose answer is not in its passage, the first at {} ({}).",
                                        countOf(lost.size(), "question"), lost.front().place,
                                        inQuotes(lost.front().labels.front())));
    if (lost.size() == task.examples.size())
        throw Error("No answer of {} is in its passage. The first is {}, at {}.", task.name,
                    inQuotes(lost.front().labels.front()), lost.front().place);
    task.examples.erase(lost.begin(), lost.end());
}

}  // namespace lexiscope
