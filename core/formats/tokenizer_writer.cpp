#include "core/formats/tokenizer_files.h"

namespace lexiscope {
namespace {

using nlohmann::json;

/// The components of tokenizer.json, and the special tokens that surround a text.
struct TokenizerPlan {
    const WordList& symbols;
    json model;
    json normaliser;
    json preTokenizer;
    json decoder;
    std::vector<PieceRules::Added> added;
    std::string first;
    std::vector<std::string> between;
    std::string last;
};

json idsOf(const WordList& symbols, const std::function<std::string(std::string_view)>& written = {}) {
    json ids = json::object();
    for (size_t id = 0; id < symbols.size(); ++id) ids[written ? written(symbols[id]) : std::string(symbols[id])] = id;
    return ids;
}

TokenizerPlan wordPiecePlan(const WordList& symbols, const WordRules& rules, std::string_view unknown) {
    return {symbols,
            {{"type", "WordPiece"},
             {"unk_token", unknown},
             {"continuing_subword_prefix", continuationPrefix},
             {"max_input_chars_per_word", 100},
             {"vocab", idsOf(symbols)}},
            {{"type", "BertNormalizer"},
             {"clean_text", true},
             {"handle_chinese_chars", rules.isolateIdeographs},
             {"strip_accents", rules.stripAccents},
             {"lowercase", rules.lowerCase}},
            {{"type", "BertPreTokenizer"}},
            {{"type", "WordPiece"}, {"prefix", continuationPrefix}, {"cleanup", true}}};
}

TokenizerPlan bytePairPlan(const WordList& symbols, const BytePairs& pairs, const PieceRules& rules = {}) {
    json merges = json::array();
    for (size_t rank = 0; rank < pairs.merges().size(); ++rank) {
        const auto [left, right] = pairs.merge(rank);
        merges.push_back(visibleBytes(left) + ' ' + visibleBytes(right));
    }
    const json bytes{
        {"type", "ByteLevel"}, {"add_prefix_space", rules.prefixSpace}, {"trim_offsets", true}, {"use_regex", true}};
    const json ids = idsOf(symbols, [&](std::string_view name) {
        return rules.isAdded(name) ? std::string(name) : visibleBytes(pieceBytes(name));
    });
    return {symbols, {{"type", "BPE"}, {"vocab", ids}, {"merges", merges}}, nullptr, bytes, bytes};
}

/// `symbols` is the tokeniser's vocabulary, perhaps with further special tokens at the end.
TokenizerPlan planFor(const PieceTokenizer& pieces, const WordList& symbols) {
    const PieceRules& rules = pieces.rules();
    TokenizerPlan plan =
        rules.bytes ? bytePairPlan(symbols, pieces.pairs(), rules) : wordPiecePlan(symbols, rules.words, rules.unknown);
    plan.added = rules.added;
    return plan;
}

TokenizerPlan wholeTokenPlan(const WordList& symbols, TextSettings::Tokenizer kind) {
    const bool characters = kind == TextSettings::Tokenizer::Chars;
    const char* token = characters                               ? R"([\s\S])"
                        : kind == TextSettings::Tokenizer::Words ? R"(<unk>|\w+(['.:]\w+|(?<=\d),\d+)*|\S)"
                                                                 : R"([^ \t-\r]+)";
    return {symbols,
            {{"type", "WordLevel"}, {"unk_token", unknownSymbol}, {"vocab", idsOf(symbols)}},
            nullptr,
            {{"type", "Split"}, {"pattern", {{"Regex", token}}}, {"behavior", "Removed"}, {"invert", true}},
            characters ? json{{"type", "Fuse"}} : json()};
}

json postProcessor(const TokenizerPlan& plan) {
    json result{{"type", "TemplateProcessing"}, {"special_tokens", json::object()}};
    const auto add = [&](const char* layout, const char* kind, const std::string& id, int segment) {
        if (id.empty()) return;
        result[layout].push_back({{kind, {{"id", id}, {"type_id", segment}}}});
        if (const auto number = plan.symbols.find(id); number && kind != std::string_view("Sequence"))
            result["special_tokens"][id] = {{"id", id}, {"ids", {*number}}, {"tokens", {id}}};
    };
    for (const char* layout : {"single", "pair"}) {
        add(layout, "SpecialToken", plan.first, 0);
        add(layout, "Sequence", "A", 0);
    }
    add("single", "SpecialToken", plan.last, 0);
    for (const std::string& name : plan.between) add("pair", "SpecialToken", name, 0);
    add("pair", "Sequence", "B", 1);
    add("pair", "SpecialToken", plan.last, 1);
    return result;
}

void addFiles(const TokenizerPlan& plan, json config, size_t limit, Checkpoint& checkpoint) {
    // The tokenizers library numbers added tokens in the order in which they are listed.
    std::vector<PieceRules::Added> inOrder = plan.added;
    std::ranges::sort(inOrder, {}, [&](const PieceRules::Added& each) { return plan.symbols.find(each.text); });
    json added = json::array();
    for (const auto& [name, spaceBefore, spaceAfter, normalised, special] : inOrder) {
        added.push_back({{"id", plan.symbols.find(name).value_or(0)},
                         {"content", name},
                         {"special", special},
                         {"single_word", false},
                         {"lstrip", spaceBefore},
                         {"rstrip", spaceAfter},
                         {"normalized", normalised}});
    }
    const json whole{{"version", "1.0"},
                     {"added_tokens", added},
                     {"normalizer", plan.normaliser},
                     {"pre_tokenizer", plan.preTokenizer},
                     {"post_processor", postProcessor(plan)},
                     {"decoder", plan.decoder},
                     {"model", plan.model}};
    config["model_max_length"] = limit;
    checkpoint.tokenizerFiles["tokenizer.json"] = whole.dump() + '\n';
    checkpoint.tokenizerFiles["tokenizer_config.json"] = config.dump(2) + '\n';
}

}  // namespace

void describeTokenizer(const PieceTokenizer& pieces, size_t limit, Checkpoint& checkpoint) {
    const PieceRules& rules = pieces.rules();
    const WordList& symbols = pieces.vocabulary().words;
    TokenizerPlan plan = planFor(pieces, symbols);
    plan.first = rules.first;
    plan.between.assign(rules.doubleSeparator ? 2 : 1, rules.separator);
    plan.last = rules.separator;
    // A named class builds its steps from these keys, whatever tokenizer.json says.
    const bool distilled = checkpoint.config.value("model_type", "") == "distilbert";
    json config = rules.bytes ? json{{"tokenizer_class", "RobertaTokenizer"},
                                     {"add_prefix_space", rules.prefixSpace},
                                     {"bos_token", rules.first},
                                     {"eos_token", rules.separator}}
                              : json{{"tokenizer_class", distilled ? "DistilBertTokenizer" : "BertTokenizer"},
                                     {"do_lower_case", rules.words.lowerCase},
                                     {"strip_accents", rules.words.stripAccents},
                                     {"tokenize_chinese_chars", rules.words.isolateIdeographs}};
    if (rules.first.empty() || rules.separator.empty() || rules.bytes != rules.doubleSeparator)
        config = {{"tokenizer_class", "PreTrainedTokenizerFast"}};
    for (const auto& [key, name] : {std::pair{"unk_token", rules.unknown},
                                    {"mask_token", rules.mask},
                                    {"cls_token", rules.first},
                                    {"sep_token", rules.separator},
                                    {"pad_token", rules.padding}}) {
        if (pieces.idOf(name)) config[key] = name;
    }
    addFiles(plan, config, limit, checkpoint);
    if (rules.bytes) return;
    for (size_t id = 0; id < symbols.size(); ++id) checkpoint.tokenizerFiles["vocab.txt"].append(symbols[id]) += '\n';
}

void describeTokenizer(const Lexicon& lexicon, size_t limit, Checkpoint& checkpoint,
                       const std::vector<std::string>& specialTokens) {
    using Kind = TextSettings::Tokenizer;
    const TextSettings& text = lexicon.textSettings();
    WordList symbols = lexicon.vocabulary().words;
    for (const std::string& token : specialTokens) symbols.add(token);
    TokenizerPlan plan = lexicon.importedTokenizer() != nullptr ? planFor(*lexicon.importedTokenizer(), symbols)
                         : lexicon.bytePairs() != nullptr       ? bytePairPlan(symbols, *lexicon.bytePairs())
                         : text.tokenizer == Kind::WordPiece
                             ? wordPiecePlan(symbols, {text.foldCase, text.stripAccents}, unknownSymbol)
                             : wholeTokenPlan(symbols, text.tokenizer);
    if (text.foldCase && plan.normaliser.is_null() && lexicon.importedTokenizer() == nullptr)
        plan.normaliser = {{"type", "Lowercase"}};
    json config{{"tokenizer_class", "PreTrainedTokenizerFast"},
                {"model_input_names", json::array({"input_ids", "attention_mask"})}};
    if (specialTokens.empty()) {
        plan.added = {{plan.first = endSymbol}};
        config["bos_token"] = config["eos_token"] = endSymbol;
    } else {
        for (const std::string& token : specialTokens) {
            if (std::ranges::count(plan.added, token, &PieceRules::Added::text) == 0) plan.added.push_back({token});
        }
        config["pad_token"] = plan.first = specialTokens[0];
        plan.between = {specialTokens[1]};
        plan.last = specialTokens[2];
    }
    addFiles(plan, config, limit, checkpoint);
    if (text.tokenizer == Kind::Words || !text.keepPunctuation) {
        checkpoint.warnings.emplace_back(
            "transformers has no equivalent of this run's word breaks, so the exported tokeniser splits some texts "
            "differently. The tokenize command gives the exact ids.");
    }
}

}  // namespace lexiscope
