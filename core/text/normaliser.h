#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

/// The first stage of a BPE or Unigram tokeniser, which rewrites a text before it is split into words.
class Normaliser {
public:
    /// `description` is the "normalizer" of tokenizer.json, or null. Throws, naming the step, if one is not supported.
    explicit Normaliser(const nlohmann::json& description);

    /// `origins` receives, for each byte of the result and for its end, the offset in `text` that it came from.
    std::string apply(std::string_view text, std::vector<uint32_t>* origins = nullptr) const;

private:
    /// Receives, in order, each stretch of a step's input with the text that takes its place.
    using Put = std::function<void(std::string_view from, std::string_view to)>;
    /// With `finely`, a step reports the shortest stretches that it can, so that offsets are exact.
    using Step = std::function<void(std::string_view text, bool finely, const Put& put)>;

    void add(const nlohmann::json& step);
    void addConversion(const std::function<std::string(std::string_view)>& convert);
    void addCharacterMap(const std::string& base64);

    std::vector<Step> steps_;
};

}  // namespace lexiscope
