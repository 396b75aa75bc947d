#include "core/formats/vector_collector.h"

#include <algorithm>
#include <cmath>

#include "core/base/limits.h"

namespace lexiscope {

VectorCollector::VectorCollector(const InputFile& file, const VectorFileOptions& options, const Progress& progress)
    : file_(file), progress_(progress), limit_(options.limit) {}

void VectorCollector::begin(std::string format, size_t dimension, std::optional<size_t> promisedRows) {
    if (dimension > limits::dimensions)
        throw Error("{} has vectors of {}, and the most is {}.", file_.name(), countOf(dimension, "number"),
                    withCommas(limits::dimensions));
    result_.format = std::move(format);
    result_.dimension = dimension;
    promisedRows_ = promisedRows;
    mostWords_ = platform::availableMemory() / 2 / sizeof(float) / dimension;
    result_.values.reserve(std::min<size_t>({promisedRows.value_or(0), limit_ > 0 ? limit_ : SIZE_MAX, mostWords_}) *
                           dimension);
}

void VectorCollector::add(std::string_view word, std::span<const float> row, std::string_view unit, size_t number) {
    if (rows_++ % 1024 == 0) progress_.step("Reading", file_.fractionRead());
    if (!std::ranges::all_of(row, [](float value) { return std::isfinite(value); })) {
        throw Error("{}, {} {}: the vector of {} holds NaN or infinity. The run that made it probably diverged.",
                    file_.name(), unit, number, inQuotes(word));
    }
    if (word.size() > limits::wordBytes)
        throw Error("{}, {} {}: this word is over {} long, so the file is damaged or holds no vectors.", file_.name(),
                    unit, number, formatBytes(limits::wordBytes));
    if (word.empty()) return empty_.push_back(fmt::format("{} {}", unit, number));
    const size_t known = result_.words.size();
    if (known >= mostWords_) {
        throw Error("{} does not fit in memory. Import its first words, as with --limit {}.", file_.name(),
                    mostWords_ / 2);
    }
    std::string repaired;
    if (!isUtf8(word)) {
        word = repaired = qString(word).toStdString();
        broken_.push_back(fmt::format("{} {}", unit, number));
    }
    if (result_.words.add(word) < known) return repeated_.push_back(inQuotes(word));
    if (std::ranges::all_of(row, [](float value) { return value == 0; })) zero_.push_back(inQuotes(word));
    result_.values.insert(result_.values.end(), row.begin(), row.end());
}

void VectorCollector::addFields(std::string_view word, std::span<const std::string_view> fields, size_t line) {
    row_.clear();
    for (const std::string_view field : fields) {
        const auto number = numbers_.read<float>(field);
        if (!number) {
            throw Error("{}, line {}: {} in the row of {} is not a number; the row should end in {}.", file_.name(),
                        line, inQuotes(field), inQuotes(word), countOf(result_.dimension, "number"));
        }
        row_.push_back(*number);
    }
    add(word, row_, "line", line);
}

VectorFile VectorCollector::finish() && {
    if (rows_ == 0) throw Error("{} has no rows, so it holds no vectors or n-grams.", file_.name());
    if (promisedRows_ && *promisedRows_ != rows_ && !full()) {
        warn(fmt::format("The header says {} but the file has {}; all of those were loaded.",
                         countOf(*promisedRows_, "row"), withCommas(rows_)));
    }
    if (!empty_.empty()) warn(fmt::format("Left out the vector of the empty word ({}).", listSome(empty_)));
    if (!repeated_.empty())
        warn(fmt::format("Only the first vector was kept for repeated words: {}.", listSome(repeated_)));
    if (!broken_.empty()) {
        warn(fmt::format(
            "Bytes that are not UTF-8 show as \uFFFD ({}). The word was cut short, or the file needs --encoding.",
            listSome(broken_)));
    }
    if (!zero_.empty())
        warn(fmt::format("Zero vectors have no direction and are never neighbours: {}.", listSome(zero_)));
    numbers_.addWarning(result_.warnings);
    return std::move(result_);
}

}  // namespace lexiscope
