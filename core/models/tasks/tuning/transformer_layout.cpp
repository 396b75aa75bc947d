#include "core/models/tasks/tuning/transformer_layout.h"

#include <algorithm>
#include <numeric>

#include "core/base/strings.h"

namespace lexiscope::neural {

TransformerLayout::TransformerLayout(const Backbone& backbone, const TunedTask& task)
    : lexicon_(backbone.lexicon),
      pieces_(backbone.pieces),
      firstTaskToken_(backbone.firstTaskToken()),
      kind_(task.labels.kind),
      symmetric_(task.symmetric),
      hasTaskTokens_(task.hasTaskTokens),
      limit_(std::min(task.limit, backbone.shape.limit)) {
    if (lexicon_ && (kind_ == Dataset::Kind::Tokens || kind_ == Dataset::Kind::Spans))
        throw Error("A GPT cannot see what follows a word, so it is not tuned on {}. Use a BERT as the base.",
                    kind_ == Dataset::Kind::Tokens ? "labelled words" : "answer spans");
    if (limit_ < 6)
        throw Error("The base reads only {} at once, too few for a text between its special tokens.",
                    countOf(limit_, "token"));
}

TransformerLayout::Tokens TransformerLayout::causalTokens(std::string_view text) const {
    Tokens tokens = lexicon_->read(text, {}, SIZE_MAX).tokens;
    if (!tokens.empty() && tokens.front().special) tokens.erase(tokens.begin());
    for (Encoding::Token& token : tokens) token.id = token.id < lexicon_->size() ? token.id : nn::noIndex;
    return tokens;
}

Encoding TransformerLayout::framed(std::string_view text, std::string_view second, size_t most) const {
    if (pieces_) return pieces_->read(text, second, most);
    Tokens first = causalTokens(text);
    Tokens other = causalTokens(trimmed(second).empty() ? "" : second);
    const size_t taskTokens = !hasTaskTokens_ ? 0 : other.empty() ? 2 : 3;
    Encoding encoding;
    for (; first.size() + other.size() > most - std::min(most, taskTokens); ++encoding.cut)
        (first.size() > other.size() ? first : other).pop_back();
    const auto taskToken = [this](uint32_t which) {
        return Encoding::Token{.id = firstTaskToken_ + which, .name = taskTokenNames[which], .special = true};
    };
    if (taskTokens > 0) first.insert(first.begin(), taskToken(0));
    if (taskTokens > 2) first.push_back(taskToken(1));
    if (taskTokens > 0) (taskTokens > 2 ? other : first).push_back(taskToken(2));
    encoding.tokens = std::move(first);
    for (const Encoding::Token& token : other) encoding.tokens.emplace_back(token).segment = 1;
    return encoding;
}

Window TransformerLayout::whole(std::string_view text, std::string_view second) const {
    Window window{framed(text, second, limit_)};
    if (window.encoding.tokens.empty()) throw Error("{} has no tokens.", inQuotes(text));
    window.rows = {pieces_ ? 0 : static_cast<uint32_t>(window.encoding.size() - 1)};
    return window;
}

/// Every word needs a prediction, so a long sentence is split into several windows instead of being truncated.
std::vector<Window> TransformerLayout::byWord(const Example& example) const {
    const size_t room = limit_ - 2;
    std::vector<Window> windows;
    Tokens tokens;
    nn::Indices rows;
    const auto close = [&] {
        Encoding encoding = pieces_->framed(std::exchange(tokens, {}), {}, limit_);
        if (!rows.empty()) windows.push_back({std::move(encoding), std::exchange(rows, {})});
    };
    for (size_t i = 0; i < example.words.size(); ++i) {
        Tokens own = pieces_->tokens(' ' + example.words[i]);
        if (own.empty()) own = {{nn::noIndex, example.words[i]}};
        own.resize(std::min(own.size(), room));
        if (tokens.size() + own.size() > room) close();
        if (!example.labels[i].empty()) rows.push_back(1 + tokens.size());
        tokens.insert(tokens.end(), own.begin(), own.end());
    }
    close();
    return windows;
}

std::vector<Window> TransformerLayout::sliding(const Example& example) const {
    constexpr size_t longestQuestion = 64;
    constexpr size_t mostOverlap = 128;
    Encoding question{pieces_->tokens(example.text)};
    question.cutTo(std::min(longestQuestion, limit_ / 2 - 2));
    std::vector<ByteSpan> spans;
    const Tokens encoding = pieces_->tokens(example.second, &spans);
    const size_t before = question.size() + (pieces_->rules().doubleSeparator ? 3 : 2);
    const size_t room = limit_ - before - 1;
    std::vector<Window> windows;
    for (size_t first = 0, end = 0; windows.empty() || end < encoding.size();
         first = end - std::min(mostOverlap, room / 2)) {
        end = std::min(encoding.size(), first + room);
        const auto excerpt = std::span(encoding).subspan(first, end - first);
        Window& window =
            windows.emplace_back(Window{pieces_->framed(question.tokens, {excerpt.begin(), excerpt.end()}, limit_)});
        window.encoding.cut = question.cut;
        window.rows.resize(window.encoding.size());
        std::iota(window.rows.begin(), window.rows.end(), 0);
        window.spans.resize(window.encoding.size());
        for (size_t i = first; i < end; ++i) window.spans[before + i - first] = spans[i];
    }
    return windows;
}

std::vector<Window> TransformerLayout::operator()(const Example& example) const {
    if (kind_ == Dataset::Kind::Tokens) return byWord(example);
    if (kind_ == Dataset::Kind::Spans) return sliding(example);
    std::vector<Window> windows;
    if (kind_ == Dataset::Kind::Choices) {
        std::ranges::transform(example.answers, std::back_inserter(windows),
                               [&](const std::string& answer) { return whole(example.text, answer); });
        return windows;
    }
    windows.push_back(whole(example.text, example.second));
    if (symmetric_) windows.push_back(whole(example.second, example.text));
    return windows;
}

}  // namespace lexiscope::neural
