#pragma once

#include <array>

#include "core/text/piece_tokenizer.h"

namespace lexiscope {

/// Finds added tokens in a text. The leftmost match wins, and the longest among those.
class AddedTokens {
public:
    void add(const PieceRules::Added& token, WordId id);

    /// Visits each token with its id, and the text between tokens without one. All are views into `text`, and none is
    /// empty. The spaces that a token takes from either side are left out.
    void split(std::string_view text, const std::function<void(std::string_view, std::optional<WordId>)>& visit) const;

private:
    /// By first byte, longest first.
    std::array<std::vector<std::pair<PieceRules::Added, WordId>>, 256> tokens_;
};

}  // namespace lexiscope
