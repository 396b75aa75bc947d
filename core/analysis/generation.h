#pragma once

#include <string>
#include <vector>

#include "core/api/causal_lm.h"
#include "core/base/progress.h"
#include "core/base/settings.h"

namespace lexiscope {

struct Prediction {
    WordId token;
    double probability;
};

/// The likeliest tokens that are possible at all. Throws if the distribution is undefined.
std::vector<Prediction> likeliest(const std::vector<double>& distribution, size_t count);

/// The probability that goes to words which the model never saw after this text.
double unseenShare(const NgramLm& model, const LmText& text, const std::vector<double>& distribution);

/// --tokens, --decoder, --temperature, --top-k, --top-p and --seed.
const Declaration& generationDeclaration();

/// The chances from which a token is drawn: tempered, then cut to the top k, then to the top p.
std::vector<Prediction> samplingChances(const std::vector<double>& distribution, const Settings& settings);

struct Generation {
    std::vector<WordId> tokens;  ///< Only those that were added.
    std::string text;
    std::vector<bool> copied;  ///< For each token, whether it lies in a long span of the training text.
};

/// Goes on from the prompt. An end mark becomes a new line.
Generation generate(const CausalLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress = {});

/// How many tokens in a row count as copied: 6 words, or 30 characters.
size_t copiedLength(const Lexicon& lexicon);
void markCopied(Generation& generation, const LmText& training, size_t length);

}  // namespace lexiscope
