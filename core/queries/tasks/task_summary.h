#pragma once

#include "core/formats/task_file.h"

namespace lexiscope {

/// A summary of a file of labelled data, as it is parsed.
struct TaskSummary {
    using Counts = std::vector<std::pair<std::string, size_t>>;

    explicit TaskSummary(const TaskFile& file);

    std::string format;
    Dataset::Kind kind;
    std::vector<std::string> columns;
    Json chosen;
    size_t examples;
    size_t words = 0;  ///< The number of labelled words, for a tagging task.
    Counts labels;     ///< The most frequent first.
    Counts entities;
    Warnings warnings;

    /// Returns a sentence such as "2,001 sentences of 25,147 words in column “FORM”, with 17 labels…".
    std::string describe() const;
    Table labelTable() const;
    Json json() const;
};

}  // namespace lexiscope
