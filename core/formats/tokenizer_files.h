#pragma once

// The files of Hugging Face's tokenisers: tokenizer.json, or else vocab.txt, or vocab.json with merges.txt.

#include "core/formats/checkpoint.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// `architecture` is a config's "model_type", which decides only what the files leave open.
/// The vocabulary is filled up to `size` pieces, unless that is 0.
PieceTokenizer readTokenizer(const Path& folder, const std::string& architecture, size_t size = 0);

// Each of these throws, naming the setting, if it describes a tokeniser that is not implemented.
void requireKnownConfig(const nlohmann::json& config, const std::string& className, const Path& folder);
/// `whole` is tokenizer.json. Returns whether it has byte pairs.
bool requireKnownPipeline(const nlohmann::json& whole, const Path& folder);
void requireKnownToken(const nlohmann::json& token, const Path& folder);

/// Signs that a file was cut off between two lines, which reading cannot tell.
Warnings doubtsAbout(const PieceTokenizer& tokenizer);

/// Each adds its files to the checkpoint.
void describeTokenizer(const PieceTokenizer& pieces, size_t limit, Checkpoint& checkpoint);
/// `marks`, if there are any, are three more tokens: before the text, between two, and at the end.
void describeTokenizer(const Lexicon& lexicon, size_t limit, Checkpoint& checkpoint,
                       const std::vector<std::string>& marks = {});

/// Bytes as GPT-2's files write them, with a visible character for each, and back.
std::string visibleBytes(std::string_view bytes);
std::optional<std::string> bytesOfVisible(std::string_view visible);

}  // namespace lexiscope
