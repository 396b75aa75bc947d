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
        "^(|TokenizersBackend|(PreTrained|Bert|DistilBert|Electra|MobileBert|MPNet|GPT2|Roberta|XLMRoberta|"
        "GPTNeoX|Llama|Qwen2)Tokenizer(Fast)?)$");
    if (!qString(className).contains(known))
        throw Error(
            "The tokenizer_class of {} is {}, which cannot be read. Only those of BERT, DistilBERT, MPNet, RoBERTa, "
            "XLM-RoBERTa, GPT-2, GPT-NeoX, Llama and Qwen2 can.",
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

std::vector<json> stepsOfStage(const json& whole, const char* stage) {
    if (!whole.contains(stage) || whole[stage].is_null()) return {};
    const json& part = whole[stage];
    const char* list = part.contains("normalizers") ? "normalizers" : "pretokenizers";
    if (typeOf(part) != "Sequence" || !part.contains(list)) return {part};
    std::vector<json> steps;
    for (const json& each : part[list])
        std::ranges::move(stepsOfStage({{stage, each}}, stage), std::back_inserter(steps));
    return steps;
}

PieceRules requireKnownPipeline(const json& whole, const Path& folder) {
    const json& model = whole.at("model");
    const std::string type = model.value("type", model.contains("merges")   ? "BPE"
                                                 : model.contains("unk_id") ? "Unigram"
                                                                            : "WordPiece");
    const json normaliser = whole.value("normalizer", json());
    const json preTokenizer = whole.value("pre_tokenizer", json());
    const std::vector<json> splits = stepsOfStage(whole, "pre_tokenizer");
    // The step that turns a text into the vocabulary's alphabet must be the last one.
    const auto converts = [](const json& step) { return typeOf(step) == "ByteLevel" || typeOf(step) == "Metaspace"; };
    const auto converter = std::ranges::find_if(splits, converts);
    const std::string last = splits.end() - converter == 1 ? typeOf(*converter) : "";
    const json marking{{"type", "Replace"}, {"pattern", {{"String", " "}}}, {"content", spaceName}};
    const bool marked = splits.empty() && std::ranges::count(stepsOfStage(whole, "normalizer"), marking) > 0;
    PieceRules rules{.bytes = type == "BPE" && last == "ByteLevel",
                     .sentencePiece = (type == "BPE" || type == "Unigram") && (last == "Metaspace" || marked)};
    const Path file = folder / "tokenizer.json";
    if (!rules.isWordPiece()) {
        requireUsual(model, {{"dropout", 0}, {"continuing_subword_prefix", ""}, {"end_of_word_suffix", ""}}, file);
        if (rules.bytes) requireUsual(model, {{"byte_fallback", false}}, file);
        if (rules.bytes && splits.size() > 1) requireUsual(splits.back(), {{"add_prefix_space", false}}, file);
        return rules;
    }
    if (type != "WordPiece" || typeOf(normaliser) != "BertNormalizer" || typeOf(preTokenizer) != "BertPreTokenizer") {
        throw Error(
            "The tokeniser of {} is {} with the normaliser {} and the pre-tokeniser {}. Only BERT's WordPiece, "
            "byte-level BPE, and SentencePiece's BPE and Unigram can be read.",
            folder.string(), type, typeOf(normaliser), typeOf(preTokenizer));
    }
    requireUsual(model, {{"continuing_subword_prefix", continuationPrefix}, {"max_input_chars_per_word", 100}}, file);
    requireUsual(normaliser, {{"clean_text", true}}, file);
    return rules;
}

void requirePlainBytePairs(const json& whole, const Path& folder) {
    const Path file = folder / "tokenizer.json";
    requireUsual(whole.at("model"), {{"ignore_merges", false}}, file);
    for (const char* stage : {"normalizer", "pre_tokenizer"}) {
        for (const json& step : stepsOfStage(whole, stage)) {
            requireUsual(step, {{"use_regex", true}}, file);
            // SmolLM2 lists Digits, which transformers leaves out for these classes.
            if (typeOf(step) != "ByteLevel" && typeOf(step) != "Digits")
                throw Error("{} has the step {}, which does not fit its tokenizer_class.", file.string(),
                            inQuotes(typeOf(step)));
        }
    }
}

void requireKnownToken(const json& token, const Path& folder) {
    if (token.value("single_word", false))
        throw Error("The tokeniser of {} sets single_word for its token {}, a variant that cannot be read.",
                    folder.string(), inQuotes(token.at("content").get<std::string>()));
}

}  // namespace lexiscope
