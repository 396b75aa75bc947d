#pragma once

#include <string>
#include <vector>

#include "core/text/word_list.h"

namespace lexiscope {

/// The tokens of a text or a pair of texts with their ids, exactly as a network reads them.
struct Encoding {
    struct Token {
        /// The id of an out-of-vocabulary token, which the network reads from its spelling alone.
        static constexpr WordId unlisted = UINT32_MAX;

        WordId id;
        std::string name;
        std::string spelling;    ///< The text that the token adds to its word.
        bool continues = false;  ///< Whether the token continues the previous token's word.
        bool special = false;    ///< Whether it is a special token, such as [CLS].
        uint32_t segment = 0;    ///< 1 in the second text of a pair.
    };

    std::vector<Token> tokens;
    size_t cut = 0;  ///< The number of tokens lost to truncation.

    size_t size() const { return tokens.size(); }
    bool isPair() const { return !tokens.empty() && tokens.back().segment == 1; }

    /// Truncates to the first `most` tokens.
    void cutTo(size_t most) {
        cut += size() - std::min(size(), most);
        tokens.resize(std::min(size(), most));
    }

    template <typename T>
    std::vector<T> each(T Token::*member) const {
        std::vector<T> values;
        values.reserve(size());
        for (const Token& token : tokens) values.push_back(token.*member);
        return values;
    }

    /// Returns a message for the user if the text was truncated, or else an empty string.
    std::string notice() const {
        return cut == 0 ? std::string()
                        : "The text has " + std::to_string(size() + cut) + " tokens, and was cut to " +
                              std::to_string(size()) + ".";
    }
};

}  // namespace lexiscope
