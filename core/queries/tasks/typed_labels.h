#pragma once

#include "core/api/labeller.h"
#include "core/base/table.h"

namespace lexiscope {

/// "a pair of texts", and so on.
std::string textsWanted(const LabelSet& labels);

/// What a model makes of a typed example.
struct TypedLabels {
    struct Answer {
        std::string label;
        double probability;
        std::string text;  ///< For a word, an entity or a span, with its place in characters.
        size_t start = 0;
        size_t end = 0;
    };

    /// Throws if the model takes another number of texts.
    TypedLabels(const Labeller& model, const Words& texts);

    bool byWord;
    std::vector<Answer> answers;  ///< One for each word; or every label, the likeliest first; or one number or span.
    std::vector<Answer> entities;
    std::string notice;

    Json json() const;
    Table table() const;
};

}  // namespace lexiscope
