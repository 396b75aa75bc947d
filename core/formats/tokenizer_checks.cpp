// Every setting in a tokeniser's files that changes its ids is either honoured by the reader or refused here by name.
#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/formats/tokenizer_files.h"

namespace lexiscope {
namespace {

using nlohmann::json;

std::string typeOf(const json& part) {
    return part.is_object() ? part.value("type", "") : "none";
}

/// Throws if `part` sets a key of `usual` to another value. A missing key, null and an empty list are accepted.
void requireUsual(const json& part, const json& usual, const Path& file) {
    for (const auto& [key, value] : usual.items()) {
        if (!part.is_object() || !part.contains(key)) continue;
        const json& own = part[key];
        if (own != value && !own.is_null() && !(own.is_array() && own.empty()))
            throw Error("{} sets {} to {}, a variant of tokeniser that cannot be read.", file.string(), key,
                        inQuotes(own.dump()));
    }
}

}  // namespace

void requireKnownConfig(const json& config, const std::string& className, const Path& folder) {
    static const QRegularExpression known(
        "^(|TokenizersBackend|(PreTrained|Bert|DistilBert|Electra|MobileBert|GPT2|Roberta)Tokenizer(Fast)?)$");
    if (!qString(className).contains(known))
        throw Error(
            "The tokenizer_class of {} is {}, which cannot be read. Only those of BERT, DistilBERT, RoBERTa and GPT-2 "
            "can.",
            folder.string(), inQuotes(className));
    requireUsual(config,
                 {{"do_basic_tokenize", true},
                  {"never_split", nullptr},
                  {"split_special_tokens", false},
                  {"add_eos_token", false},
                  {"truncation_side", "right"},
                  {"auto_map", nullptr}},
                 folder / "tokenizer_config.json");
}

bool requireKnownPipeline(const json& whole, const Path& folder) {
    const json& model = whole.at("model");
    const std::string type = model.value("type", model.contains("merges") ? "BPE" : "WordPiece");
    const json normaliser = whole.value("normalizer", json());
    const json preTokenizer = whole.value("pre_tokenizer", json());
    const bool bytes = type == "BPE" && typeOf(preTokenizer) == "ByteLevel" && normaliser.is_null();
    if (!bytes &&
        (type != "WordPiece" || typeOf(normaliser) != "BertNormalizer" || typeOf(preTokenizer) != "BertPreTokenizer")) {
        throw Error(
            "The tokeniser of {} is {} with the normaliser {} and the pre-tokeniser {}. Only BERT's WordPiece and "
            "GPT-2's byte pairs can be read.",
            folder.string(), type, typeOf(normaliser), typeOf(preTokenizer));
    }
    const Path file = folder / "tokenizer.json";
    requireUsual(model,
                 bytes ? json{{"dropout", 0},
                              {"continuing_subword_prefix", ""},
                              {"end_of_word_suffix", ""},
                              {"byte_fallback", false},
                              {"ignore_merges", false}}
                       : json{{"continuing_subword_prefix", continuationPrefix}, {"max_input_chars_per_word", 100}},
                 file);
    requireUsual(preTokenizer, {{"use_regex", true}}, file);
    requireUsual(normaliser, {{"clean_text", true}}, file);
    return bytes;
}

void requireKnownToken(const json& token, const Path& folder) {
    if (token.value("single_word", false))
        throw Error("The tokeniser of {} sets single_word for its token {}, a variant that cannot be read.",
                    folder.string(), inQuotes(token.at("content").get<std::string>()));
}

}  // namespace lexiscope
