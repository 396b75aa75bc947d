#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

/// SentencePiece's precompiled normalisation rules (Kudo and Richardson 2018), which are usually a variant of NFKC.
/// They map strings to their replacements through a double-array trie over UTF-8 bytes.
class CharacterMap {
public:
    /// `blob` holds the trie's size in four bytes, the trie, and the replacements, each of which ends in a zero byte.
    /// Throws if it is cut off.
    explicit CharacterMap(std::string_view blob);

    /// Returns the replacement for the shortest prefix of `text` that has a rule.
    std::optional<std::string_view> find(std::string_view text) const;

private:
    std::vector<uint32_t> nodes_;
    std::string replacements_;
};

}  // namespace lexiscope
