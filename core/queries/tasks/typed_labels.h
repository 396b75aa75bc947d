#pragma once

#include "core/api/labeller.h"
#include "core/base/table.h"

namespace lexiscope {

/// Describes the input that a model takes, such as "a pair of texts".
std::string textsWanted(const LabelSet& labels);

/// A model's prediction for a typed example.
struct TypedLabels {
    struct Answer {
        std::string label;
        double probability;
        std::string text;  ///< A word, entity or span; `start` and `end` are its character offsets.
        size_t start = 0;
        size_t end = 0;
    };

    /// Throws if the model takes a different number of texts.
    TypedLabels(const Labeller& model, const Words& texts);

    bool byWord;
    std::vector<Answer> answers;  ///< One for each word; or every label, the likeliest first; or one number or span.
    std::vector<Answer> entities;
    std::string notice;

    Json json() const;
    Table table() const;
};

}  // namespace lexiscope
