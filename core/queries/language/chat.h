#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// The settings of a reply's decoding, which is greedy by default.
const Declaration& replyDeclaration();

/// An instruction-tuned model's reply to a conversation, and perhaps its base model's continuation of the same prompt.
struct Chat {
    static Signature signature();
    explicit Chat(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Token {
        /// A special token, other text that the chat template added, or a part of a message.
        enum class Kind { Special, Template, Message };

        WordId id;
        std::string name;
        Kind kind;
    };

    /// What one model read and wrote.
    struct Reply {
        std::string prompt;
        std::vector<Token> promptTokens;
        std::vector<Token> tokens;  ///< They include the end-of-turn token.
        std::string text;           ///< It has no end-of-turn token.
        bool ended = false;         ///< False if the reply was cut off by --tokens.
        double seconds = 0;
        Warnings warnings;

        /// Returns a sentence on the reply's length and why it stopped.
        std::string ending() const;
        Json json() const;
    };

    Reply reply;
    std::optional<Reply> base;
};

Table chatTokenTable(const std::vector<Chat::Token>& tokens);

}  // namespace lexiscope
