#pragma once

#include "core/api/model.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of writing in discrete codes, each of which stands for a few tokens.
class LatentLm : public virtual Model {
public:
    static constexpr std::string_view capability = "LatentLm";
    using Codes = std::vector<uint32_t>;

    virtual const Lexicon& lexicon() const = 0;
    virtual size_t tokensPerCode() const = 0;
    virtual size_t codeCount() const = 0;
    /// Tokens after the last whole group are left out.
    virtual Codes encode(std::span<const WordId> tokens) const = 0;
    /// All in one pass.
    virtual std::vector<WordId> decode(const Codes& codes) const = 0;
    /// Gives the probability of each code as the next, for codes that grow by one from call to call.
    using IncrementalDecoder = std::function<std::vector<double>(const Codes&)>;
    virtual IncrementalDecoder incrementalDecoder() const = 0;
};

}  // namespace lexiscope
