#pragma once

#include <string>
#include <vector>

#include "core/api/causal_lm.h"
#include "core/base/progress.h"
#include "core/base/random.h"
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

/// --decoder, --tokens, and how each token is drawn.
const Declaration& generationDeclaration();

/// The chances from which a token is drawn: tempered, then cut to the top k, then to the top p.
std::vector<Prediction> samplingDistribution(const std::vector<double>& distribution, const Settings& settings);
WordId drawToken(const std::vector<double>& distribution, const Settings& settings, Random& random);

/// One run of a network, and what it did to the line.
struct DecodingPass {
    enum class Status { Earlier, Written, Accepted, Rejected, MaskedAgain, Code };
    struct Token {
        std::string name;
        Status status;
    };
    static std::string_view nameOf(Status status);

    size_t first;  ///< Its tokens take the place of all from here on.
    std::vector<Token> tokens;
};

struct Generation {
    std::vector<WordId> tokens;  ///< Only those that were added.
    std::vector<std::string> names;
    std::string text;
    std::string whole;         ///< With the prompt.
    std::vector<bool> copied;  ///< For each token, whether it lies in a long span of the training text.
    std::vector<DecodingPass> passes;

    /// The line as that many passes left it.
    std::vector<DecodingPass::Token> lineAfter(size_t count) const;
};

/// A prompt that grows from left to right. An end mark becomes a new line.
class Continuation {
public:
    Continuation(const Lexicon& lexicon, std::string_view prompt);

    const LmText& text() const { return text_; }
    size_t added() const { return made_.tokens.size(); }
    void beginPass() { made_.passes.push_back({added(), {}}); }
    void add(WordId token, DecodingPass::Status status = DecodingPass::Status::Written);
    void reject(WordId token);
    Generation finish() &&;

private:
    const Lexicon& lexicon_;
    std::string prompt_;
    LmText text_;
    Generation made_;
};

void appendToken(const Lexicon& lexicon, WordId token, LmText& text);

/// One token a pass.
Generation generate(const CausalLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress = {});

/// How many tokens in a row count as copied: 6 words, or 30 characters.
size_t copiedLength(const Lexicon& lexicon);
void markCopied(Generation& generation, const LmText& training, size_t length);

}  // namespace lexiscope
