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

/// Returns the function that gives a token the name that it has in tokenizer.json.
std::function<std::string(std::string_view)> writtenNames(const PieceRules& rules) {
    std::map<std::string, std::string, std::less<>> added;
    for (const PieceRules::Added& token : rules.added) added[token.name()] = token.text;
    return [added, bytes = !rules.sentencePiece](std::string_view name) {
        const auto own = added.find(name);
        return own != added.end() ? own->second : bytes ? visibleBytes(pieceBytes(name)) : std::string(name);
    };
}

TokenizerPlan bytePairPlan(const WordList& symbols, const BytePairs& pairs, const PieceRules& rules = {}) {
    json merges = json::array();
    for (size_t rank = 0; rank < pairs.merges().size(); ++rank) {
        const auto [left, right] = pairs.merge(rank);
        merges.push_back(visibleBytes(left) + ' ' + visibleBytes(right));
    }
    const json bytes{
        {"type", "ByteLevel"}, {"add_prefix_space", rules.prefixSpace}, {"trim_offsets", true}, {"use_regex", true}};
    const json ids = idsOf(symbols, writtenNames(rules));
    return {symbols, {{"type", "BPE"}, {"vocab", ids}, {"merges", merges}}, nullptr, bytes, bytes};
}

TokenizerPlan sentencePiecePlan(const WordList& symbols, const BytePairs& pairs, const PieceRules& rules) {
    const auto written = writtenNames(rules);
    json model{{"type", rules.scores.empty() ? "BPE" : "Unigram"}, {"byte_fallback", rules.byteFallback}};
    const auto unknown = symbols.find(rules.unknown);
    if (rules.scores.empty()) {
        model.update({{"vocab", idsOf(symbols, written)},
                      {"merges", json::array()},
                      {"fuse_unk", rules.fuseUnknown},
                      {"unk_token", unknown ? json(rules.unknown) : json()}});
        for (size_t rank = 0; rank < pairs.merges().size(); ++rank)
            model["merges"].push_back(fmt::format("{} {}", pairs.merge(rank).first, pairs.merge(rank).second));
    } else {
        const double lowest = std::ranges::min(rules.scores);
        model["unk_id"] = unknown ? json(*unknown) : json();
        for (size_t id = 0; id < symbols.size(); ++id)
            model["vocab"].push_back({written(symbols[id]), id < rules.scores.size() ? rules.scores[id] : lowest});
    }
    const json decoders{{{"type", "Replace"}, {"pattern", {{"String", spaceName}}}, {"content", " "}},
                        {{"type", "ByteFallback"}},
                        {{"type", "Fuse"}},
                        {{"type", "Strip"}, {"content", " "}, {"start", 1}, {"stop", 0}}};
    return {symbols, std::move(model), nullptr, nullptr, {{"type", "Sequence"}, {"decoders", decoders}}};
}

/// `symbols` is the tokeniser's vocabulary, perhaps with further special tokens at the end.
TokenizerPlan planFor(const PieceTokenizer& pieces, const WordList& symbols) {
    const PieceRules& rules = pieces.rules();
    TokenizerPlan plan = rules.bytes           ? bytePairPlan(symbols, pieces.pairs(), rules)
                         : rules.sentencePiece ? sentencePiecePlan(symbols, pieces.pairs(), rules)
                                               : wordPiecePlan(symbols, rules.words, rules.unknown);
    if (!rules.normaliser.empty()) plan.normaliser = json::parse(rules.normaliser);
    if (!rules.preTokenizer.empty()) plan.preTokenizer = json::parse(rules.preTokenizer);
    if (rules.ignoreMerges) plan.model["ignore_merges"] = true;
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
    std::ranges::sort(inOrder, {}, [&](const PieceRules::Added& each) { return plan.symbols.find(each.name()); });
    json added = json::array();
    for (const PieceRules::Added& token : inOrder) {
        added.push_back({{"id", plan.symbols.find(token.name()).value_or(0)},
                         {"content", token.text},
                         {"special", token.special},
                         {"single_word", false},
                         {"lstrip", token.takesSpaceBefore},
                         {"rstrip", token.takesSpaceAfter},
                         {"normalized", token.normalised}});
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
    const bool ownStages = !rules.normaliser.empty() || !rules.preTokenizer.empty() || rules.ignoreMerges;
    if (rules.first.empty() || rules.separator.empty() || rules.bytes != rules.doubleSeparator || ownStages) {
        config = {{"tokenizer_class", "PreTrainedTokenizerFast"}};
        if (ownStages || rules.doubleSeparator)
            config["model_input_names"] = json::array({"input_ids", "attention_mask"});
        if (pieces.idOf(rules.chat.bos)) config["bos_token"] = rules.chat.bos;
        if (pieces.idOf(rules.chat.eos)) config["eos_token"] = rules.chat.eos;
    }
    if (!rules.chat.source.empty()) config["chat_template"] = rules.chat.source;
    if (rules.chat.stops.size() > 1)
        checkpoint.tokenizerFiles["generation_config.json"] = json{{"eos_token_id", rules.chat.stops}}.dump(2) + '\n';
    for (const auto& [key, name] : {std::pair{"unk_token", rules.unknown},
                                    {"mask_token", rules.mask},
                                    {"cls_token", rules.separator.empty() ? std::string() : rules.first},
                                    {"sep_token", rules.separator},
                                    {"pad_token", rules.padding}}) {
        if (pieces.idOf(name)) config[key] = name;
    }
    addFiles(plan, config, limit, checkpoint);
    if (!rules.isWordPiece()) return;
    for (size_t id = 0; id < symbols.size(); ++id) checkpoint.tokenizerFiles["vocab.txt"].append(symbols[id]) += '\n';
}

void describeTokenizer(const Lexicon& lexicon, size_t limit, Checkpoint& checkpoint,
                       const std::vector<std::string>& specialTokens) {
    if (lexicon.importedTokenizer() != nullptr && specialTokens.empty())
        return describeTokenizer(*lexicon.importedTokenizer(), limit, checkpoint);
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
