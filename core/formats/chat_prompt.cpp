#include "core/formats/chat_prompt.h"

#include "core/base/strings.h"
#include "core/formats/jinja.h"

namespace lexiscope {
namespace {

std::string renderedConversation(const ChatRules& rules, const std::vector<ChatMessage>& messages) {
    Json variables{
        {"messages", Json::array()}, {"add_generation_prompt", true}, {"tools", nullptr}, {"documents", nullptr}};
    for (const auto& [role, content] : messages)
        variables["messages"].push_back({{"role", role}, {"content", content}});
    if (!rules.bos.empty()) variables["bos_token"] = rules.bos;
    if (!rules.eos.empty()) variables["eos_token"] = rules.eos;
    return renderChatTemplate(rules.source, variables);
}

}  // namespace

ChatPrompt::ChatPrompt(const ChatRules& rules, const std::vector<ChatMessage>& messages)
    : text_(renderedConversation(rules, messages)) {
    // A message such as "user" also occurs in the template's own text. Rendering again with a placeholder for each
    // message shows how much of that text comes first.
    const std::string placeholder = "\uE000";
    std::vector<ChatMessage> blanks = messages;
    for (ChatMessage& blank : blanks) blank.content = placeholder;
    const std::string frame = renderedConversation(rules, blanks);
    size_t inFrame = 0;
    size_t inText = 0;
    for (const ChatMessage& message : messages) {
        const size_t next = frame.find(placeholder, inFrame);
        if (next == std::string::npos) break;
        const std::string_view before = std::string_view(frame).substr(inFrame, next - inFrame);
        if (std::string_view(text_).substr(inText).starts_with(before)) inText += before.size();
        inFrame = next + placeholder.size();
        const bool asWritten = std::string_view(text_).substr(inText).starts_with(message.content);
        const std::string_view content = asWritten ? message.content : trimmed(message.content);
        if (const size_t begin = text_.find(content, inText); begin != std::string::npos)
            inText = contents_.emplace_back(begin, begin + content.size()).second;
    }
}

ChatPrompt::ChatPrompt(const std::vector<ChatMessage>& messages) {
    for (const ChatMessage& message : messages) text_.append(text_.empty() ? "" : "\n").append(message.content);
    contents_.emplace_back(0, text_.size());
}

std::vector<bool> ChatPrompt::inMessages(const PieceTokenizer& tokenizer) const {
    const std::vector<WordId> all = tokenizer.ids(text_);
    std::vector<bool> inside(all.size());
    // Cutting the text changes only a token that reaches across the cut, and that token counts as the message's.
    const auto tokensUpTo = [&](size_t cut, size_t across) {
        const std::vector<WordId> some = tokenizer.ids(std::string_view(text_).substr(0, cut));
        const auto shared = static_cast<size_t>(std::ranges::mismatch(some, all).in1 - some.begin());
        return std::min(all.size(), shared + (shared < some.size() ? across : 0));
    };
    for (const auto& [begin, end] : contents_) {
        for (size_t i = tokensUpTo(begin, 0), last = tokensUpTo(end, 1); i < last; ++i) inside[i] = true;
    }
    return inside;
}

}  // namespace lexiscope
