#pragma once

#include "core/text/piece_tokenizer.h"

namespace lexiscope {

struct ChatMessage {
    std::string role;  ///< "system", "user" or "assistant".
    std::string content;
};

/// A conversation as a chat template writes it out, up to the point at which the assistant's reply begins.
class ChatPrompt {
public:
    /// Throws if the template cannot be rendered or refuses the conversation.
    ChatPrompt(const ChatRules& rules, const std::vector<ChatMessage>& messages);
    /// Puts the messages on lines of their own, without any template.
    explicit ChatPrompt(const std::vector<ChatMessage>& messages);

    const std::string& text() const { return text_; }
    /// Returns whether each token of text() spells a part of a message. The template added the others.
    std::vector<bool> inMessages(const PieceTokenizer& tokenizer) const;

private:
    std::string text_;
    std::vector<std::pair<size_t, size_t>> contents_;  ///< The bytes of each message that the template kept whole.
};

}  // namespace lexiscope
