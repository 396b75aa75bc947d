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

/// Returns the `count` most probable tokens, leaving out zeros. Throws if the distribution is undefined.
std::vector<Prediction> likeliest(const std::vector<double>& distribution, size_t count);

/// Returns the probability mass of the words that never followed this history in training.
double unseenMass(const NgramLm& model, const LmText& text, const std::vector<double>& distribution);

/// The settings of decoding: --decoder, --tokens and those of sampling.
const Declaration& generationDeclaration();

/// Returns the distribution that is sampled, after temperature, then top-k, then top-p.
std::vector<Prediction> samplingDistribution(const std::vector<double>& distribution, const Settings& settings);
WordId drawToken(const std::vector<double>& distribution, const Settings& settings, Random& random);

/// One forward pass of decoding, and the tokens that it produced.
struct DecodingPass {
    enum class Status { Earlier, Written, Accepted, Rejected, MaskedAgain, Code };
    struct Token {
        std::string name;
        Status status;
    };
    static std::string_view nameOf(Status status);

    size_t first;  ///< `tokens` replace the output from this position on.
    std::vector<Token> tokens;
};

struct Generation {
    std::vector<WordId> tokens;  ///< The generated tokens, without the prompt.
    std::vector<std::string> names;
    std::string text;
    std::string whole;         ///< The prompt followed by `text`.
    std::vector<bool> copied;  ///< For each token, whether it lies in a long span of the training text.
    std::vector<DecodingPass> passes;

    /// Returns the output as it stood after `count` passes.
    std::vector<DecodingPass::Token> lineAfter(size_t count) const;
};

/// A prompt that is extended from left to right. An EOS token is written as a new line.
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

/// Chooses the token that follows a text, which grows from call to call. It refers to the model and the settings.
using TokenChooser = std::function<WordId(const LmText&)>;
TokenChooser tokenChooser(const CausalLm& model, const Settings& settings);

/// Generates autoregressively, one token for each forward pass.
Generation generate(const CausalLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress = {});

/// Returns how many consecutive tokens count as copied from the training text: 6 words, or 30 characters.
size_t copiedLength(const Lexicon& lexicon);
void markCopied(Generation& generation, const LmText& training, size_t length);

}  // namespace lexiscope
