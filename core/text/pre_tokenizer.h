#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace lexiscope {

/// The second stage of a BPE or Unigram tokeniser, which splits a text into words that no token reaches across.
class PreTokenizer {
public:
    /// Receives a word and its offset in the text. The offset counts a space that was put before the word, so it may
    /// be -1.
    using Visit = std::function<void(std::string_view word, ptrdiff_t begin)>;

    /// `description` is the "pre_tokenizer" of tokenizer.json, or null. Throws, naming the step, if one is not
    /// supported. Spaces stay spaces, and ByteLevel's add_prefix_space is left to the caller.
    explicit PreTokenizer(const nlohmann::json& description);

    /// `opens` says that no other token comes before the text.
    void split(std::string_view text, bool opens, const Visit& visit) const { splitFrom(0, text, 0, opens, visit); }

private:
    using Step = std::function<void(std::string_view text, bool opens, const Visit& visit)>;

    void add(const nlohmann::json& step);
    void addMetaspace(const nlohmann::json& step);
    void splitFrom(size_t step, std::string_view text, ptrdiff_t begin, bool opens, const Visit& visit) const;

    std::vector<Step> steps_;
};

/// Splits a text before each space or "▁". With `keepRuns`, it splits only before the first of several in a row.
void splitBeforeSpaces(std::string_view text, bool keepRuns, const std::function<void(std::string_view)>& visit);

}  // namespace lexiscope
