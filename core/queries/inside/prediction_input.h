#pragma once

#include "core/api/forward_pass.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The most tokens that are traced, patched or attributed. The cost of patching grows with the square of the length.
constexpr size_t longestInspectedText = 128;

/// Tokenises one of the query's arguments as the network reads it. Throws if the text is empty or too long, since a
/// shortened text would ask about another prediction. If the query `explains` an answer, the text must be one that the
/// model can answer: a masked language model needs a mask, and a classifier of pairs a second text. A card's text gets
/// a mask at its end.
Encoding readForPrediction(QueryContext& context, const Predictor& model, size_t argument, bool explains,
                           std::string_view second = {});

/// Returns the model's outputs. Throws if it has none.
const WordList& outputsOf(const Predictor& model);

/// Returns the class, or the one token, that the user typed as a continuation of `text`. Throws if it is neither.
WordId outputNamed(const Predictor& model, const std::string& typed, std::string_view text);

/// Declares --answer and --versus.
Declaration logitTargetOptions();

/// The options --answer and --versus, with their names. Without --answer, the answer is the most probable output.
struct ChosenTarget {
    ChosenTarget() = default;
    ChosenTarget(const QueryContext& context, const Predictor& model, const Encoding& encoding);

    /// Returns a phrase such as "the logit of “Mary” minus that of “John”".
    std::string phrase() const;
    /// Returns a warning if there is no second output to compare with, and otherwise nothing.
    std::string caveat() const;
    Json json() const { return {{"answer", answer}, {"versus", ids.versus ? Json(versus) : Json()}}; }

    LogitTarget ids{};
    std::string answer;
    std::string versus;
};

/// Returns a name such as "10.7" for head 7 of layer 10.
std::string headName(Head head);

}  // namespace lexiscope
