#pragma once

#include "core/api/model.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of generating through discrete latent codes, each of which stands for a few tokens.
class LatentLm : public virtual Model {
public:
    static constexpr std::string_view capability = "LatentLm";
    using Codes = std::vector<uint32_t>;

    virtual const Lexicon& lexicon() const = 0;
    virtual size_t tokensPerCode() const = 0;
    virtual size_t codeCount() const = 0;
    /// Returns a code for each group of tokens. An incomplete last group is dropped.
    virtual Codes encode(std::span<const WordId> tokens) const = 0;
    /// Reconstructs all the tokens in one forward pass.
    virtual std::vector<WordId> decode(const Codes& codes) const = 0;
    /// Returns the distribution of the next code, for a sequence that grows by one code from call to call.
    using IncrementalDecoder = std::function<std::vector<double>(const Codes&)>;
    virtual IncrementalDecoder incrementalDecoder() const = 0;
};

}  // namespace lexiscope
