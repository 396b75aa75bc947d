#include <QRegularExpression>

#include <unordered_map>

#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/formats/rows.h"
#include "core/formats/tokenizer_files.h"

namespace lexiscope {
namespace {

using nlohmann::json;

constexpr std::string_view fillerPrefix = "[no piece ";

/// A tokeniser as its files describe it, before validation.
struct TokenizerDraft {
    std::map<size_t, std::string> names;
    std::vector<std::vector<std::string>> merges;  ///< A valid merge has two tokens.
    PieceRules rules;

    void addVocabulary(const json& ids) {
        for (const auto& [name, id] : ids.items()) names[id.get<size_t>()] = name;
    }
    /// A Unigram vocabulary lists each token with its log-probability.
    void addScoredVocabulary(const json& tokens) {
        for (const json& token : tokens) {
            names.emplace_hint(names.end(), rules.scores.size(), token.at(0));
            rules.scores.push_back(token.at(1));
        }
    }
    /// SentencePiece's tokens may hold other white space, so only a space separates the two.
    void addMerge(std::string_view line) {
        const std::vector<std::string_view> halves = rules.sentencePiece ? split(line, ' ') : splitFields(line);
        merges.emplace_back(halves.begin(), halves.end());
    }
    /// `token` is a string, or an object with the token's "content" and options.
    void addToken(const json& token, bool special, const Path& folder) {
        const json options = token.is_object() ? token : json{{"content", token}};
        requireKnownToken(options, folder);
        const std::string text = options.at("content");
        special = options.value("special", special);
        if (text.empty() || (rules.isAdded(text) && !token.is_object())) return;
        std::erase_if(rules.added, [&](const PieceRules::Added& added) { return added.text == text; });
        rules.added.push_back({text, options.value("lstrip", false), options.value("rstrip", false),
                               options.value("normalized", !special), special});
        if (rules.isWordPiece() || !trimmed(text).empty()) return;
        // The merges may make the same white space, and that token is named with "▁".
        rules.added.back().shown = qString(pieceName(text)).replace(qString(spaceName), qString("␣")).toStdString();
        if (text.find(' ') == std::string::npos) rules.added.back().shown = fmt::format("[{}]", pieceName(text));
    }
};

/// Returns the default special tokens of a tokeniser class, or none for the generic class.
PieceRules defaultRules(const std::string& family) {
    const auto withTokens = [](PieceRules rules) {
        for (const std::string& name : {rules.first, rules.padding, rules.separator, rules.unknown, rules.mask})
            rules.added.push_back({name, name == "<mask>"});
        return rules;
    };
    if (family.empty()) return {};
    if (family == "GPT2" || family == "GPTNeoX" || family == "Qwen2") return {.added = {{"<|endoftext|>"}}};
    if (family == "Llama") return {.added = {{"<unk>"}, {"<s>"}, {"</s>"}}, .unknown = "<unk>", .opening = "<s>"};
    if (family == "Bert")
        return withTokens(
            {.unknown = "[UNK]", .mask = "[MASK]", .first = "[CLS]", .separator = "[SEP]", .padding = "[PAD]"});
    return withTokens({.unknown = family == "MPNet" ? "[UNK]" : "<unk>",
                       .mask = "<mask>",
                       .first = "<s>",
                       .separator = "</s>",
                       .doubleSeparator = true,
                       .padding = "<pad>"});
}

bool isCausalArchitecture(const std::string& architecture) {
    static const QRegularExpression causal("^(gpt2|gpt_neox|llama|mistral|qwen2|qwen3)$");
    return qString(architecture).contains(causal);
}

/// Reads `object[key]` into `value`, unless the key is missing or null.
template <typename T>
void take(const json& object, const char* key, T& value) {
    if (object.contains(key) && !object[key].is_null()) value = object[key].get<T>();
}

/// Returns the tokens of a post-processor's template, in which A and B stand for the texts.
std::vector<std::string> layoutOf(const json& pieces) {
    std::vector<std::string> names;
    for (const json& piece : pieces) names.push_back(piece.front().at("id"));
    return names;
}

/// Reads the special tokens that surround a text from tokenizer.json's post-processor.
void readPostProcessor(const json& processor, const Path& folder, PieceRules& rules) {
    const std::string type = processor.is_object() ? processor.value("type", "") : "ByteLevel";
    if (type == "Sequence") {
        for (const json& each : processor.at("processors")) readPostProcessor(each, folder, rules);
    } else if (type == "BertProcessing" || type == "RobertaProcessing") {
        rules.first = processor.at("cls").at(0);
        rules.separator = processor.at("sep").at(0);
        rules.doubleSeparator = type == "RobertaProcessing";
    } else if (type == "TemplateProcessing") {
        const std::vector<std::string> single = layoutOf(processor.at("single"));
        const size_t text = std::ranges::find(single, "A") - single.begin();
        if (text > 1 || text >= single.size() || single.size() > text + 2)
            throw Error("The post_processor of {} lays a text out as {}, which cannot be read.", folder.string(),
                        inQuotes(join(single, " ")));
        rules.first = text > 0 ? single.front() : "";
        rules.separator = text + 1 < single.size() ? single.back() : "";
        rules.doubleSeparator = std::ranges::count(layoutOf(processor.at("pair")), rules.separator) == 3;
    } else if (type != "ByteLevel") {
        throw Error("The post_processor of {} is {}, which cannot be read.", folder.string(), inQuotes(type));
    }
}

/// Takes the names of the special tokens from tokenizer_config.json or special_tokens_map.json.
void readSpecialTokens(const json& config, const Path& folder, TokenizerDraft& draft) {
    PieceRules& rules = draft.rules;
    const bool frames = !rules.separator.empty();
    std::string unused;
    // GPT-2's unk_token is only a name: no bytes are unknown to it.
    for (const auto& [key, name] : {std::pair{"eos_token", &rules.opening},
                                    {"bos_token", &rules.opening},
                                    {"eos_token", &rules.chat.eos},
                                    {"bos_token", &rules.chat.bos},
                                    {"unk_token", frames || rules.sentencePiece ? &rules.unknown : &unused},
                                    {"mask_token", &rules.mask},
                                    {"pad_token", &rules.padding},
                                    {"cls_token", frames ? &rules.first : &unused},
                                    {"sep_token", frames ? &rules.separator : &unused}}) {
        if (!config.contains(key) || config[key].is_null()) continue;
        draft.addToken(config[key], true, folder);
        *name = config[key].is_object() ? config[key].at("content") : config[key];
    }
    for (const char* key : {"additional_special_tokens", "extra_special_tokens"}) {
        for (const json& token : config.contains(key) ? config[key] : json()) draft.addToken(token, true, folder);
    }
}

void readPieces(const json& whole, const Path& folder, TokenizerDraft& draft) {
    if (!whole.is_null()) {
        const json& model = whole.at("model");
        const json& vocabulary = model.at("vocab");
        draft.rules.sentencePiece&& vocabulary.is_array() ? draft.addScoredVocabulary(vocabulary)
                                                          : draft.addVocabulary(vocabulary);
        if (!model.contains("merges")) return;
        for (const json& merge : model["merges"]) {
            merge.is_string() ? draft.addMerge(merge.get_ref<const std::string&>())
                              : draft.merges.push_back(merge.get<std::vector<std::string>>());
        }
    } else if (draft.rules.sentencePiece) {
        throw Error(
            "{} has no tokenizer.json, and a SentencePiece model file cannot be read without it. Load the "
            "tokeniser in transformers and call save_pretrained, which writes one.",
            folder.string());
    } else if (!draft.rules.bytes && exists(folder / "vocab.txt")) {
        for (size_t id = 0; const std::string& line : readLines(folder / "vocab.txt"))
            draft.names[id++] = trimmed(line);
    } else if (draft.rules.bytes && exists(folder / "vocab.json") && exists(folder / "merges.txt")) {
        draft.addVocabulary(readJsonFile(folder / "vocab.json"));
        for (const std::string& line : readLines(folder / "merges.txt")) {
            if (!trimmed(line).empty() && !trimmed(line).starts_with("#version")) draft.addMerge(trimmed(line));
        }
    } else {
        throw Error("{} has no tokeniser: it needs tokenizer.json, or {}.", folder.string(),
                    draft.rules.bytes ? "vocab.json and merges.txt" : "vocab.txt");
    }
}

/// Added tokens may be listed in three files. The newer formats override the older.
void readAddedTokens(const json& config, const json& whole, const Path& folder, TokenizerDraft& draft) {
    const json listed = readJsonFile(folder / "added_tokens.json");
    for (const auto& [text, id] : listed.items()) {
        draft.names[id] = text;
        draft.addToken(text, false, folder);
    }
    if (config.contains("added_tokens_decoder")) {
        for (const auto& [id, token] : config["added_tokens_decoder"].items()) {
            draft.names[json::parse(boundedJson(id, folder.string()))] = token.at("content");
            draft.addToken(token, false, folder);
        }
    }
    for (const json& token : whole.contains("added_tokens") ? whole["added_tokens"] : json()) {
        draft.names[token.at("id")] = token.at("content");
        draft.addToken(token, false, folder);
    }
}

/// Returns the stem of the class that transformers would choose, such as "GPT2", or "" for the generic class.
std::string namedFamily(const std::string& className, const std::string& architecture) {
    static const std::map<std::string, std::string> usual{
        {"gpt2", "GPT2"},        {"roberta", "Roberta"}, {"xlm-roberta", "XLMRoberta"},
        {"gpt_neox", "GPTNeoX"}, {"qwen2", "Qwen2"},     {"qwen3", "Qwen2"},
        {"mpnet", "MPNet"},      {"bert", "Bert"},       {"distilbert", "Bert"}};
    const std::string stem = className.substr(0, className.find("Tokenizer"));
    if (className.empty()) return usual.contains(architecture) ? usual.at(architecture) : "";
    if (stem == "PreTrained" || architecture == "mistral" || architecture == "modernbert") return "";
    return stem.ends_with("Bert") || stem == "Electra" ? "Bert" : stem;
}

/// Infers the kind of tokeniser from its files, or from its class and the architecture if they leave that open.
PieceRules kindOfTokenizer(const std::string& family, const json& whole, const std::string& architecture,
                           const Path& folder) {
    if (!whole.is_null()) return requireKnownPipeline(whole, folder);
    if (exists(folder / "vocab.txt") != exists(folder / "vocab.json")) return {.bytes = exists(folder / "vocab.json")};
    if (family == "Llama" || family == "XLMRoberta" || exists(folder / "tokenizer.model"))
        return {.sentencePiece = true};
    return {.bytes = family != "Bert" && family != "MPNet" && !architecture.ends_with("bert")};
}

/// Returns the family whose defaults apply. A class that does not fit the kind of tokeniser gives way to one that does.
std::string fittingFamily(const std::string& family, const PieceRules& kind, const std::string& architecture,
                          bool hasWhole) {
    if (kind.isWordPiece()) return family == "MPNet" ? family : "Bert";
    if (kind.sentencePiece) return family == "Llama" || family == "XLMRoberta" ? family : "";
    if (family == "GPT2" || family == "Roberta" || family == "GPTNeoX" || family == "Qwen2") return family;
    if (hasWhole && (family.empty() || family == "Llama")) return "";
    return isCausalArchitecture(architecture) ? "GPT2" : "Roberta";
}

/// The stages report what they cannot follow as a clause, and this function makes it a sentence that names the folder.
template <typename Work>
auto explainingFailure(const Path& folder, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error("The tokeniser of {} cannot be read: {}.", folder.string(), error.what());
    }
}

TokenizerDraft readDraft(const Path& folder, const std::string& architecture) {
    const json config = readJsonFile(folder / "tokenizer_config.json");
    const json whole = readJsonFile(folder / "tokenizer.json");
    const json model = readJsonFile(folder / "config.json");
    std::string className;
    take(model, "tokenizer_class", className);
    take(config, "tokenizer_class", className);
    requireKnownConfig(config, className, folder);
    const std::string named = namedFamily(className, architecture);
    const PieceRules kind = kindOfTokenizer(named, whole, architecture, folder);
    const std::string family = fittingFamily(named, kind, architecture, !whole.is_null());
    if (!whole.is_null() && (family == "GPT2" || family == "Roberta")) requirePlainBytePairs(whole, folder);
    TokenizerDraft draft{.rules = defaultRules(family)};
    PieceRules& rules = draft.rules;
    rules.bytes = kind.bytes;
    rules.sentencePiece = kind.sentencePiece;
    readPieces(whole, folder, draft);
    if (family.empty()) readPostProcessor(whole.value("post_processor", json()), folder, rules);
    readSpecialTokens(readJsonFile(folder / "special_tokens_map.json"), folder, draft);
    readSpecialTokens(config, folder, draft);
    readAddedTokens(config, whole, folder, draft);

    // A generic class runs tokenizer.json as it is. The others build their steps from tokenizer_config.json.
    const bool generic = !whole.is_null() && (family.empty() || named.empty());
    if (rules.isWordPiece()) {
        const json words = generic ? whole.value("normalizer", json()) : config;
        take(words, generic ? "lowercase" : "do_lower_case", rules.words.lowerCase);
        rules.words.stripAccents = rules.words.lowerCase;
        take(words, "strip_accents", rules.words.stripAccents);
        take(words, generic ? "handle_chinese_chars" : "tokenize_chinese_chars", rules.words.isolateIdeographs);
    } else {
        explainingFailure(folder, [&] { readTokenizerStages(family, config, whole, rules); });
    }
    if (generic) {
        take(whole.at("model"), "unk_token", rules.unknown);
        if (const json id = whole.at("model").value("unk_id", json()); !id.is_null()) rules.unknown = draft.names[id];
        rules.first = rules.separator = "";
    }
    if (generic || (rules.separator.empty() && !whole.is_null() && family != "GPTNeoX"))
        readPostProcessor(whole.value("post_processor", json()), folder, rules);
    if ((whole.is_null() || architecture == "gpt2") && config.is_object() &&
        config.value("add_bos_token", json()) == true && rules.first.empty())
        rules.first = rules.opening;
    // A causal model continues its input, so no separator may be appended.
    if (isCausalArchitecture(architecture)) rules.separator.clear();
    readChatTemplate(config, folder, rules.chat);

    if (const json sentences = readJsonFile(folder / "sentence_bert_config.json");
        sentences.is_object() && sentences.value("do_lower_case", json()) == true) {
        if (!rules.isWordPiece())
            throw Error("{} sets do_lower_case, which can be read only for WordPiece.",
                        (folder / "sentence_bert_config.json").string());
        rules.words.lowerCase = true;
    }
    return draft;
}

Vocabulary numbered(const TokenizerDraft& draft, const Path& folder, size_t size) {
    std::unordered_map<std::string, size_t> ids(
        draft.names.size());  // If a token is listed twice, its later id is used.
    std::unordered_map<std::string_view, std::string> added;
    for (const PieceRules::Added& token : draft.rules.added) added[token.text] = token.name();
    size_t needed = 0;
    for (const auto& [id, name] : draft.names) {
        if (name.empty()) continue;
        const auto own = added.find(name);
        const auto bytes = draft.rules.bytes ? bytesOfVisible(name) : std::nullopt;
        ids[own != added.end() ? own->second : bytes ? pieceName(*bytes) : name] = id;
        if (id >= limits::pieces)
            throw Error("The tokeniser of {} gives a token the id {}, and the most is {}.", folder.string(), id,
                        withCommas(limits::pieces));
        needed = id + 1;
    }
    if (needed == 0) throw Error("The vocabulary of {} is empty.", folder.string());
    if (size > 0 && needed > size) {
        throw Error("The tokeniser of {} has {}, but the model has embeddings for only {}.", folder.string(),
                    countOf(needed, "token"), withCommas(size));
    }
    std::vector<std::string> names(std::max(size, needed));
    for (const auto& [name, id] : ids) names[id] = name;
    Vocabulary vocabulary;
    for (size_t id = 0; id < names.size(); ++id)
        vocabulary.words.add(names[id].empty() ? fmt::format("{}{}]", fillerPrefix, id) : names[id]);
    return vocabulary;
}

/// GPT-2's bytes_to_unicode: printable bytes stand for themselves, and the rest take the characters from U+0100 on.
const QString& visibleAlphabet() {
    static const QString alphabet = [] {
        QString all;
        for (char16_t byte = 0, next = 0x100; byte < 256; ++byte)
            all += QChar((byte > 32 && byte < 127) || (byte > 160 && byte != 173) ? byte : next++);
        return all;
    }();
    return alphabet;
}

}  // namespace

std::string visibleBytes(std::string_view bytes) {
    QString visible;
    for (const char byte : bytes) visible += visibleAlphabet()[static_cast<uint8_t>(byte)];
    return visible.toStdString();
}

std::optional<std::string> bytesOfVisible(std::string_view visible) {
    std::string bytes;
    for (const QChar character : qString(visible)) {
        const qsizetype byte = visibleAlphabet().indexOf(character);
        if (byte < 0) return std::nullopt;
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

Warnings doubtsAbout(const PieceTokenizer& tokenizer) {
    WordList made;
    const bool allMerged = tokenizer.rules().bytes && !tokenizer.rules().ignoreMerges;
    for (const std::string& name : tokenizer.pairs().pieceNames()) made.add(name);
    for (const PieceRules::Added& added : tokenizer.rules().added) made.add(added.name());
    size_t fillers = 0;
    size_t unmade = 0;
    const WordList& pieces = tokenizer.vocabulary().words;
    for (size_t id = 0; id < pieces.size(); ++id) {
        const bool filler = pieces[id].starts_with(fillerPrefix);
        fillers += filler ? 1 : 0;
        unmade += allMerged && !filler && !made.find(pieces[id]) ? 1 : 0;
    }
    // Intact models have a few of each, because their vocabulary is padded to a round size.
    Warnings warnings;
    if (fillers > pieces.size() / 100)
        warnings.push_back(
            fmt::format("The vocabulary has no name for {} of the model's embeddings. Its file may be cut off.",
                        withCommas(fillers)));
    if (unmade > pieces.size() / 100)
        warnings.push_back(fmt::format(
            "No merge makes {} of the vocabulary's tokens. The file of merges may be cut off.", withCommas(unmade)));
    return warnings;
}

PieceTokenizer readTokenizer(const Path& folder, const std::string& architecture, size_t size) {
    try {
        const TokenizerDraft draft = readDraft(folder, architecture);
        BytePairs pairs;
        const auto bytesOf = [&](const std::string& name) { return draft.rules.bytes ? bytesOfVisible(name) : name; };
        for (const std::vector<std::string>& merge : draft.merges) {
            const auto left = merge.size() == 2 ? bytesOf(merge[0]) : std::nullopt;
            const auto right = merge.size() == 2 ? bytesOf(merge[1]) : std::nullopt;
            if (!left || !right || left->empty() || right->empty())
                throw Error("{} has the merge {}, which is not two tokens.", folder.string(),
                            inQuotes(join(merge, " ")));
            pairs.addMerge(*left, *right);
        }
        Vocabulary vocabulary = numbered(draft, folder, size);
        PieceTokenizer tokenizer = explainingFailure(
            folder, [&] { return PieceTokenizer(std::move(vocabulary), draft.rules, std::move(pairs)); });
        for (const std::string& name : {draft.rules.unknown, draft.rules.first, draft.rules.separator}) {
            if (!name.empty() && !tokenizer.idOf(name))
                throw Error("The vocabulary of {} lacks the token {}.", folder.string(), name);
        }
        return tokenizer;
    } catch (const json::exception& error) {
        throw Error("The tokeniser's files in {} are not laid out as expected: {}.", folder.string(), error.what());
    }
}

}  // namespace lexiscope
