#pragma once

#include "core/formats/task_file.h"

namespace lexiscope {

/// What a file of labelled data holds, as it is read.
struct TaskSummary {
    using Counts = std::vector<std::pair<std::string, size_t>>;

    explicit TaskSummary(const TaskFile& file);

    std::string format;
    Dataset::Kind kind;
    std::vector<std::string> columns;
    Json chosen;
    size_t examples;
    size_t words = 0;  ///< Where words are labelled.
    Counts labels;     ///< The most frequent first.
    Counts entities;
    Warnings warnings;

    /// "2,001 sentences of 25,147 words in “FORM”, with 17 labels in “UPOS”."
    std::string describe() const;
    Table labelTable() const;
    Json json() const;
};

}  // namespace lexiscope
