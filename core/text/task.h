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
    Words words;         ///< Only where words are labelled.
    Words labels;        ///< One, or one for each word. An empty one is not known.
    std::string place;   ///< Its file and line.
    Words answers;       ///< Those to choose among, which the label numbers from 1; or every span that is right.
    uint32_t start = 0;  ///< The byte of the passage at which the label begins.

    /// The labels that are known.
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
    /// Every known label, in order.
    std::vector<std::string_view> labels() const;
    /// The examples that are kept, and those that are held out. The text of each decides, so that copies stay together.
    std::pair<Dataset, Dataset> split(double share) const;
    /// A fixed sample with at least this many known labels, or of so many translations.
    Dataset sample(size_t count) const;
    /// What to say if nearly every example has a label of its own, as when a column of ids is taken for the labels.
    std::string idsAsLabels() const;
    /// What to say about examples that the training data has too.
    Warnings repeatsOf(const Dataset& train) const;
};

/// What a model of a task chooses among.
struct LabelSet {
    /// Throws if there is nothing to tell apart.
    static LabelSet of(const Dataset& train);
    static LabelSet from(const Json& stored);
    Json json() const;

    Dataset::Kind kind = Dataset::Kind::Sentences;
    WordList names;  ///< The most frequent first. For numbers, choices and spans there are none.
    bool entities = false;
    // Of the numbers.
    double mean = 0;
    double deviation = 1;

    /// Of a model from elsewhere, which does not say whether it takes one text or two.
    bool imported = false;

    bool independent = false;  ///< A text may have several, so each has a probability of its own.

    /// Whether each example brings its own answers, as choices or in a passage.
    bool isOpen() const { return kind == Dataset::Kind::Choices || kind == Dataset::Kind::Spans; }
    bool isNumeric() const { return names.size() == 0 && !isOpen(); }
    bool takes(Dataset::Kind other) const;
    /// Renames a task's labels that are the model's own in another spelling: 1.0 for 1, or for an imported model,
    /// another case. Numbers stand for an imported model's labels only if it has two, or names none.
    /// Throws for other numbered labels, since nothing says that they are in the model's order.
    void rename(Dataset& task) const;
    /// Throws if the task is of another kind. Returns what to say about labels that a model could never give.
    Warnings admit(const Dataset& other) const;
};

/// A label that is a finite number, with a decimal point or comma.
std::optional<double> labelValue(std::string_view label);

/// Words from `first` up to `end`.
struct Entity {
    std::string_view type;
    size_t first;
    size_t end;

    bool operator==(const Entity&) const = default;
};

/// Whether all are O or have a prefix such as B-, and some do.
bool areEntityTags(std::span<const std::string_view> tags);
/// As conlleval reads IOB1, IOB2 and BIOES. An empty tag counts as O.
std::vector<Entity> entitiesOf(std::span<const std::string_view> tags);

/// Where the words and signs of a text lie. The text must be UTF-8.
std::vector<ByteSpan> wordSpans(std::string_view text);
/// Those words as they are written.
Words wordsOf(std::string_view text);

}  // namespace lexiscope
