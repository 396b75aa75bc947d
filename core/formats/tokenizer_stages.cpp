// transformers runs tokenizer.json as it is only for its generic class. Each other class builds stages of its own.
#include "core/base/strings.h"
#include "core/formats/rows.h"
#include "core/formats/tokenizer_files.h"

namespace lexiscope {
namespace {

using nlohmann::json;

json stageSequence(const json& first, const json& second) {
    return {{"type", "Sequence"}, {"pretokenizers", {first, second}}};
}

json metaspaceStage(const char* scheme, bool splits) {
    return {{"type", "Metaspace"}, {"replacement", spaceName}, {"prepend_scheme", scheme}, {"split", splits}};
}

/// Qwen2 splits off English clitics in either case, words with one sign before them, single digits, and line ends.
json qwenStage() {
    const char* word = R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}|)"
                       R"( ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
    return stageSequence(
        {{"type", "Split"}, {"pattern", {{"Regex", word}}}, {"behavior", "Isolated"}, {"invert", false}},
        {{"type", "ByteLevel"}, {"add_prefix_space", false}, {"trim_offsets", true}, {"use_regex", false}});
}

bool optionIs(const json& object, const char* key, bool value) {
    return object.contains(key) && object[key] == value;
}

}  // namespace

void readTokenizerStages(const std::string& family, const json& config, const json& whole, PieceRules& rules) {
    json normaliser;
    json preTokenizer;
    const bool prefixed = !optionIs(config, "add_prefix_space", false);
    if (family.empty()) {
        const json& model = whole.at("model");
        normaliser = whole.value("normalizer", json());
        preTokenizer = whole.value("pre_tokenizer", json());
        const std::vector<json> steps = stepsOfStage(whole, "pre_tokenizer");
        rules.prefixSpace = rules.bytes && optionIs(steps.back(), "add_prefix_space", true);
        if (rules.bytes && steps.size() == 1 && !optionIs(steps[0], "use_regex", false)) preTokenizer = nullptr;
        rules.byteFallback = optionIs(model, "byte_fallback", true);
        rules.fuseUnknown = optionIs(model, "fuse_unk", true);
        rules.ignoreMerges = optionIs(model, "ignore_merges", true);
    } else if (family == "Llama") {
        preTokenizer = metaspaceStage(!prefixed                          ? "never"
                                      : optionIs(config, "legacy", true) ? "always"
                                                                         : "first",
                                      false);
        rules.byteFallback = rules.fuseUnknown = true;
    } else if (family == "XLMRoberta") {
        for (const json& step : stepsOfStage(whole, "normalizer")) {
            if (step.at("type") == "Precompiled") normaliser = step;
        }
        preTokenizer =
            stageSequence({{"type", "WhitespaceSplit"}}, metaspaceStage(prefixed ? "always" : "never", true));
    } else {
        rules.prefixSpace = optionIs(config, "add_prefix_space", true);
        if (family == "GPTNeoX" || family == "Qwen2") normaliser = {{"type", "NFC"}};
        if (family == "Qwen2" && rules.prefixSpace) throw Error("its add_prefix_space is not supported for Qwen2");
        if (family == "Qwen2") preTokenizer = qwenStage();
    }
    rules.fuseUnknown = rules.fuseUnknown || !rules.scores.empty();
    rules.normaliser = normaliser.is_null() ? "" : normaliser.dump();
    rules.preTokenizer = preTokenizer.is_null() ? "" : preTokenizer.dump();
}

void readChatTemplate(const json& config, const Path& folder, ChatRules& chat) {
    const json listed = config.contains("chat_template") ? config["chat_template"] : json();
    if (const Path file = folder / "chat_template.jinja"; exists(file)) {
        chat.source = qString(join(readLines(file), "\n")).toStdString();
    } else if (listed.is_array()) {
        for (const json& each : listed) {
            if (each.at("name") == "default") chat.source = each.at("template");
        }
    } else if (!listed.is_null()) {
        chat.source = listed;
    }
    for (const char* file : {"generation_config.json", "config.json"}) {
        if (chat.source.empty() || !chat.stops.empty()) return;
        const json settings = readJsonFile(folder / file);
        // The value is one id or a list of ids.
        for (const json& id : settings.contains("eos_token_id") ? settings["eos_token_id"] : json())
            chat.stops.push_back(id);
    }
}

}  // namespace lexiscope
