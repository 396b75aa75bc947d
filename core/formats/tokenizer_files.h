#pragma once

// The files of Hugging Face's tokenisers: tokenizer.json, or else vocab.txt, or vocab.json with merges.txt.

#include "core/formats/checkpoint.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// `architecture` is config.json's "model_type", which decides only what the tokeniser's files leave open. The
/// vocabulary is padded to `size` tokens, unless `size` is 0.
PieceTokenizer readTokenizer(const Path& folder, const std::string& architecture, size_t size = 0);

// Each of these functions throws, naming the setting, if its argument describes an unsupported tokeniser.
void requireKnownConfig(const nlohmann::json& config, const std::string& className, const Path& folder);
/// `whole` is the content of tokenizer.json. Returns rules in which only the kind of tokeniser is set.
PieceRules requireKnownPipeline(const nlohmann::json& whole, const Path& folder);
/// Accepts only the steps that the classes GPT2Tokenizer and RobertaTokenizer stand for.
void requirePlainBytePairs(const nlohmann::json& whole, const Path& folder);
void requireKnownToken(const nlohmann::json& token, const Path& folder);

/// Returns the steps of a normaliser or pre-tokeniser of tokenizer.json, with any Sequence flattened.
std::vector<nlohmann::json> stepsOfStage(const nlohmann::json& whole, const char* stage);

/// Sets the normaliser, pre-tokeniser and options of a BPE or Unigram tokeniser, as transformers builds them. `family`
/// is the stem of the tokeniser's class, such as "Llama", or is empty if tokenizer.json is followed as it is.
void readTokenizerStages(const std::string& family, const nlohmann::json& config, const nlohmann::json& whole,
                         PieceRules& rules);

/// Reads the chat template and the tokens that end a turn. `config` is the content of tokenizer_config.json.
void readChatTemplate(const nlohmann::json& config, const Path& folder, ChatRules& chat);

/// Warns of signs that a vocabulary or merges file was truncated between two lines, which parsing cannot detect.
Warnings doubtsAbout(const PieceTokenizer& tokenizer);

/// Adds the tokeniser's files to the checkpoint. `limit` is the maximum sequence length.
void describeTokenizer(const PieceTokenizer& pieces, size_t limit, Checkpoint& checkpoint);
/// `specialTokens` is empty or has three more tokens: before the text, between the texts of a pair, and at the end.
void describeTokenizer(const Lexicon& lexicon, size_t limit, Checkpoint& checkpoint,
                       const std::vector<std::string>& specialTokens = {});

/// These convert between bytes and the printable characters that stand for them in GPT-2's files.
std::string visibleBytes(std::string_view bytes);
std::optional<std::string> bytesOfVisible(std::string_view visible);

}  // namespace lexiscope
