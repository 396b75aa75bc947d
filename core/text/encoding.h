#pragma once

#include <string>
#include <vector>

#include "core/text/word_list.h"

namespace lexiscope {

/// A text, or a pair of them, exactly as a network reads it.
struct Encoding {
    struct Token {
        /// The id of a token that is read by its spelling alone.
        static constexpr WordId unlisted = UINT32_MAX;

        WordId id;
        std::string name;
        std::string spelling;    ///< What it adds to its word.
        bool continues = false;  ///< Whether it belongs to the word of the token before.
        bool special = false;    ///< A mark around the text, such as [CLS].
        uint32_t segment = 0;    ///< 1 in the second text of a pair.
    };

    std::vector<Token> tokens;
    size_t cut = 0;  ///< How many more there would have been.

    size_t size() const { return tokens.size(); }
    bool isPair() const { return !tokens.empty() && tokens.back().segment == 1; }

    /// Keeps the first tokens.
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

    /// What to tell the user if it was cut, or nothing.
    std::string notice() const {
        return cut == 0 ? std::string()
                        : "The text has " + std::to_string(size() + cut) + " tokens, and was cut to " +
                              std::to_string(size()) + ".";
    }
};

}  // namespace lexiscope
