#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/formats/tokenizer_files.h"

namespace lexiscope {
namespace {

using nlohmann::json;

constexpr std::string_view fillerPrefix = "[no piece ";

/// A tokeniser as its files have it.
struct TokenizerDraft {
    std::map<size_t, std::string> names;
    std::vector<std::string> merges;  ///< "left right"
    PieceRules rules;

    void addVocabulary(const json& ids) {
        for (const auto& [name, id] : ids.items()) names[id.get<size_t>()] = name;
    }
    void addToken(const json& token) {
        const std::string text = token.at("content");
        std::erase_if(rules.added, [&](const PieceRules::Added& added) { return added.text == text; });
        if (!text.empty()) rules.added.push_back({text, token.value("lstrip", false), token.value("rstrip", false)});
    }
};

std::vector<std::string> allLinesOf(const Path& path) {
    InputFile file(path);
    TextReader reader(file);
    reader.limitAsList();
    std::vector<std::string> lines;
    while (const auto line = reader.nextLine()) lines.emplace_back(trimmed(*line));
    return lines;
}

PieceRules usualRules(const std::string& architecture) {
    if (architecture == "gpt2") return {.bytes = true, .added = {{"<|endoftext|>"}}};
    if (architecture == "roberta") {
        return {.bytes = true,
                .added = {{"<s>"}, {"<pad>"}, {"</s>"}, {"<unk>"}, {"<mask>", true}},
                .unknown = "<unk>",
                .mask = "<mask>",
                .first = "<s>",
                .separator = "</s>",
                .doubleSeparator = true};
    }
    return {.added = {{"[PAD]"}, {"[UNK]"}, {"[CLS]"}, {"[SEP]"}, {"[MASK]"}},
            .unknown = "[UNK]",
            .mask = "[MASK]",
            .first = "[CLS]",
            .separator = "[SEP]"};
}

/// A key that is missing or null leaves the value as it is.
template <typename T>
void take(const json& object, const char* key, T& value) {
    if (object.contains(key) && !object[key].is_null()) value = object[key].get<T>();
}

void readWhole(const json& whole, const Path& folder, TokenizerDraft& draft) {
    const json& model = whole.at("model");
    std::string type = model.contains("merges") ? "BPE" : "WordPiece";
    take(model, "type", type);
    const json normaliser = whole.value("normalizer", json());
    const json splitter = whole.value("pre_tokenizer", json());
    const auto typeOf = [](const json& part) { return part.is_object() ? part.value("type", "") : "none"; };
    draft.rules.bytes = type == "BPE" && typeOf(splitter) == "ByteLevel" && normaliser.is_null();
    if (!draft.rules.bytes && (type != "WordPiece" || typeOf(normaliser) != "BertNormalizer")) {
        throw Error(
            "The tokeniser of {} is {} with the normaliser {} and the pre-tokeniser {}. Only BERT's WordPiece and "
            "GPT-2's byte pairs "
            "can be read.",
            folder.string(), type, typeOf(normaliser), typeOf(splitter));
    }
    draft.addVocabulary(model.at("vocab"));
    for (const json& merge : model.value("merges", json::array()))
        draft.merges.push_back(merge.is_string() ? merge.get<std::string>() : join(merge, " "));
    for (const json& token : whole.value("added_tokens", json::array())) {
        draft.names[token.at("id")] = token.at("content");
        draft.addToken(token);
    }
    take(splitter, "add_prefix_space", draft.rules.prefixSpace);
    take(normaliser, "lowercase", draft.rules.words.lowerCase);
    take(normaliser, "handle_chinese_chars", draft.rules.words.isolateIdeographs);
    if (const json::json_pointer first("/post_processor/single/0/SpecialToken/id"); whole.contains(first))
        draft.rules.first = whole[first];
}

TokenizerDraft readDraft(const Path& folder, const std::string& architecture) {
    TokenizerDraft draft{.rules = usualRules(architecture)};
    const json config = readJsonFile(folder / "tokenizer_config.json");
    const json whole = readJsonFile(folder / "tokenizer.json");
    if (config.contains("added_tokens_decoder")) {
        for (const auto& [id, token] : config["added_tokens_decoder"].items()) {
            draft.names[json::parse(boundedJson(id, folder.string()))] = token.at("content");
            draft.addToken(token);
        }
    }
    if (!whole.is_null()) {
        readWhole(whole, folder, draft);
    } else if (!draft.rules.bytes && exists(folder / "vocab.txt")) {
        for (size_t id = 0; const std::string& line : allLinesOf(folder / "vocab.txt")) draft.names[id++] = line;
    } else if (draft.rules.bytes && exists(folder / "vocab.json") && exists(folder / "merges.txt")) {
        draft.addVocabulary(readJsonFile(folder / "vocab.json"));
        draft.merges = allLinesOf(folder / "merges.txt");
        std::erase_if(draft.merges,
                      [](const std::string& line) { return line.empty() || line.starts_with("#version"); });
    } else {
        throw Error("{} has no tokeniser: it needs tokenizer.json, or {}.", folder.string(),
                    draft.rules.bytes ? "vocab.json and merges.txt" : "vocab.txt");
    }
    WordRules& words = draft.rules.words;
    take(config, "do_lower_case", words.lowerCase);
    words.stripAccents = words.lowerCase;
    if (whole.contains("normalizer")) take(whole["normalizer"], "strip_accents", words.stripAccents);
    take(config, "strip_accents", words.stripAccents);
    take(config, "tokenize_chinese_chars", words.isolateIdeographs);
    take(config, "add_prefix_space", draft.rules.prefixSpace);
    return draft;
}

Vocabulary numbered(const TokenizerDraft& draft, const Path& folder, size_t size) {
    std::map<std::string, size_t> ids;  // of a name that comes twice, the later counts
    size_t needed = 0;
    for (const auto& [id, name] : draft.names) {
        const bool added = std::ranges::count(draft.rules.added, name, &PieceRules::Added::text) > 0;
        const auto bytes = draft.rules.bytes && !added ? bytesOfVisible(name) : std::nullopt;
        if (name.empty()) continue;
        ids[bytes ? pieceName(*bytes) : name] = id;
        if (id >= limits::pieces)
            throw Error("The tokeniser of {} numbers a piece {}, and the most is {}.", folder.string(), id,
                        withCommas(limits::pieces));
        needed = id + 1;
    }
    if (needed == 0) throw Error("The vocabulary of {} is empty.", folder.string());
    if (size > 0 && needed > size) {
        throw Error("The tokeniser of {} has {}, but the model has vectors for only {}.", folder.string(),
                    countOf(needed, "piece"), withCommas(size));
    }
    std::vector<std::string> names(std::max(size, needed));
    for (const auto& [name, id] : ids) names[id] = name;
    Vocabulary vocabulary;
    for (size_t id = 0; id < names.size(); ++id)
        vocabulary.words.add(names[id].empty() ? fmt::format("{}{}]", fillerPrefix, id) : names[id]);
    return vocabulary;
}

/// The bytes that are not visible as they are take the characters from U+0100 on, in order.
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
    for (const std::string& name : tokenizer.pairs().pieceNames()) made.add(name);
    for (const PieceRules::Added& added : tokenizer.rules().added) made.add(added.text);
    size_t fillers = 0;
    size_t unmade = 0;
    const WordList& pieces = tokenizer.vocabulary().words;
    for (size_t id = 0; id < pieces.size(); ++id) {
        const bool filler = pieces[id].starts_with(fillerPrefix);
        fillers += filler ? 1 : 0;
        unmade += tokenizer.rules().bytes && !filler && !made.find(pieces[id]) ? 1 : 0;
    }
    // Sound models have a few of each, which round their size up.
    Warnings warnings;
    if (fillers > pieces.size() / 100)
        warnings.push_back(fmt::format(
            "The vocabulary has no name for {} of the model's vectors. Its file may be cut off.", withCommas(fillers)));
    if (unmade > pieces.size() / 100)
        warnings.push_back(fmt::format(
            "No merge makes {} of the vocabulary's pieces. The file of merges may be cut off.", withCommas(unmade)));
    return warnings;
}

PieceTokenizer readTokenizer(const Path& folder, const std::string& architecture, size_t size) {
    try {
        const TokenizerDraft draft = readDraft(folder, architecture);
        BytePairs pairs;
        for (const std::string& merge : draft.merges) {
            const std::vector<std::string_view> halves = splitFields(merge);
            const auto left = halves.size() == 2 ? bytesOfVisible(halves[0]) : std::nullopt;
            const auto right = halves.size() == 2 ? bytesOfVisible(halves[1]) : std::nullopt;
            if (!left || !right)
                throw Error("{} has the merge {}, which is not two pieces.", folder.string(), inQuotes(merge));
            pairs.addMerge(*left, *right);
        }
        PieceTokenizer tokenizer(numbered(draft, folder, size), draft.rules, std::move(pairs));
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
