#pragma once

#include <optional>

#include "core/base/text_reader.h"
#include "core/formats/number_reader.h"
#include "core/formats/vector_file.h"

namespace lexiscope {

/// Collects the rows of a vector file, with the checks and warnings that all formats share.
class VectorCollector {
public:
    VectorCollector(const InputFile& file, const VectorFileOptions& options, const Progress& progress);

    /// `promisedRows` is the number of rows that the file's header states, if it has a header.
    void begin(std::string format, size_t dimension, std::optional<size_t> promisedRows);
    /// `unit` and `number` locate the row in messages, as in "line 3", or "word 3" in a binary file.
    void add(std::string_view word, std::span<const float> row, std::string_view unit, size_t number);
    /// Parses the fields as numbers and adds the row.
    void addFields(std::string_view word, std::span<const std::string_view> fields, size_t line);

    bool full() const { return limit_ > 0 && result_.words.size() >= limit_; }
    size_t rowsSeen() const { return rows_; }
    void warn(std::string warning) { result_.warnings.push_back(std::move(warning)); }
    VectorFile finish() &&;

private:
    const InputFile& file_;
    const Progress& progress_;
    size_t limit_;
    size_t mostWords_ = 0;
    size_t rows_ = 0;
    std::optional<size_t> promisedRows_;
    NumberReader numbers_;
    std::vector<float> row_;
    std::vector<std::string> empty_;
    std::vector<std::string> repeated_;
    std::vector<std::string> broken_;
    std::vector<std::string> zero_;
    VectorFile result_;
};

}  // namespace lexiscope
