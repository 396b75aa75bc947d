// Labelled data: what a probe, a tagger or a translator learns from.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/base/json.h"
#include "core/text/tokenizer.h"

namespace lexiscope {

using Words = std::vector<std::string>;

struct Example {
    std::string text;
    std::string second;  ///< The other text of a pair, the translation, or the passage that answers a question.
    Words words;         ///< Empty unless each word has a label.
    Words labels;        ///< One label, or one for each word. An empty label is unknown.
    std::string place;   ///< The example's file and line, for messages.
    Words answers;       ///< The choices, which the label numbers from 1; or every correct answer span.
    uint32_t start = 0;  ///< The byte offset of the answer span in the passage.

    /// Counts the labels that are known.
    size_t labelled() const;
};

struct Dataset {
    enum class Kind { Tokens, Sentences, Pairs, Translations, Choices, Spans };
    static constexpr std::array<const char*, 6> kindNames{"words",        "sentences", "pairs",
                                                          "translations", "choices",   "spans"};

    std::string name;
    Kind kind = Kind::Sentences;
    std::vector<Example> examples;
    Warnings warnings;

    std::string kindName() const { return kindNames.at(static_cast<size_t>(kind)); }
    /// Returns every known label, in order.
    std::vector<std::string_view> labels() const;
    /// Splits into training and held-out examples by a hash of the text, so that duplicates stay together.
    std::pair<Dataset, Dataset> split(double fraction) const;
    /// Returns a deterministic sample with at least `count` known labels, or with `count` translations.
    Dataset sample(size_t count) const;
    /// Returns a warning if nearly every example has its own label, as when a column of ids is taken for the labels.
    std::string idsAsLabels() const;
    /// Warns of examples that also occur in the training set.
    Warnings repeatsOf(const Dataset& train) const;
};

/// The output space of a task: its classes, or the scale of its regression targets.
struct LabelSet {
    /// Collects the labels of a training set. Throws if there is only one class.
    static LabelSet of(const Dataset& train);
    static LabelSet from(const Json& stored);
    Json json() const;

    Dataset::Kind kind = Dataset::Kind::Sentences;
    WordList names;  ///< The classes, most frequent first. Empty for regression, choices and spans.
    bool entities = false;
    // The mean and standard deviation of regression targets.
    double mean = 0;
    double deviation = 1;

    /// Whether the labels are those of an imported model, which does not say whether it takes one text or two.
    bool imported = false;

    bool independent = false;  ///< Multi-label classification: each label has its own probability.

    /// Whether each example brings its own answers, as choices or in a passage.
    bool isOpen() const { return kind == Dataset::Kind::Choices || kind == Dataset::Kind::Spans; }
    bool isNumeric() const { return names.size() == 0 && !isOpen(); }
    bool takes(Dataset::Kind other) const;
    /// Respells a task's labels as the model spells them: 1.0 matches 1, and an imported model ignores case. Numbers
    /// stand for an imported model's labels only if it has two labels or names none. Throws for other numbered labels,
    /// since they may not be in the model's order.
    void rename(Dataset& task) const;
    /// Throws if the task is of another kind. Warns of labels that the model can never predict.
    Warnings admit(const Dataset& other) const;
};

/// Parses a label as a finite number, with a decimal point or comma.
std::optional<double> labelValue(std::string_view label);

/// A named entity that covers the words in [first, end).
struct Entity {
    std::string_view type;
    size_t first;
    size_t end;

    bool operator==(const Entity&) const = default;
};

/// Whether every tag is O or has a prefix such as B-, and at least one has a prefix.
bool areEntityTags(std::span<const std::string_view> tags);
/// Decodes IOB1, IOB2 or BIOES tags as conlleval does. An empty tag counts as O.
std::vector<Entity> entitiesOf(std::span<const std::string_view> tags);

/// Returns the byte spans of the words and punctuation of a UTF-8 text.
MappedVector<ByteSpan> wordSpans(std::string_view text);
/// Returns the words and punctuation of a text, as they are written.
Words wordsOf(std::string_view text);

}  // namespace lexiscope
