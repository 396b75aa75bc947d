#include "core/queries/attention/attention.h"

#include <fmt/ranges.h>

#include "core/queries/attention/attention_map.h"
#include "core/queries/attention/head_metrics.h"
#include "core/queries/attention/sink.h"
#include "core/store/metrics.h"

namespace lexiscope {
namespace {

Json traceJson(const AttentionTrace& trace) {
    Json result{{"queries", trace.queries.each(&Encoding::Token::name)},
                {"keys", trace.keys.each(&Encoding::Token::name)},
                {"ids", trace.keys.each(&Encoding::Token::id)},
                {"cut", trace.keys.cut},
                {"weights", Json::array()}};
    for (size_t layer = 0; layer < trace.layers.size(); ++layer) {
        Json& heads = result["weights"].emplace_back(Json::array());
        for (size_t index = 0; index < trace.heads; ++index)
            heads.push_back(roundedRows(trace.map({layer, index}), trace.keys.size()));
    }
    return result;
}

Json labelsOf(const std::vector<TokenGroup>& groups) {
    Json labels = Json::array();
    for (const TokenGroup& group : groups) labels.push_back(group.label);
    return labels;
}

}  // namespace

std::vector<Argument> textPairArguments() {
    return {runArgument(), {"TEXT", "The text to read."}, {"SECOND", "A second sentence.", false}};
}

Setting ablationOption() {
    return textOption("off", "Heads to ablate, as LAYER:HEAD with commas between them. Their outputs become zero.");
}

Encoding encodeArguments(const QueryContext& context, const Contextual& model) {
    return model.read(
        context.argument(), context.argument(1),
        std::min(model.limit(), context.has("max-tokens") ? context.options.count("max-tokens") : SIZE_MAX));
}

Head headCounts(const Run& run) {
    // A tuned run has the shape of its base.
    const Json& shape =
        run.settings.contains("heads") || !run.bases.contains("base") ? run.settings : run.bases.at("base").settings;
    return {shape.value("layers", size_t{1}), shape.value("heads", size_t{1})};
}

std::unique_lock<std::mutex> waitForCores() {
    static std::mutex cores;
    return std::unique_lock(cores);
}

Signature AttentionQuery::signature() {
    Words orders{"layer"};
    std::ranges::transform(headMetrics, std::back_inserter(orders), &HeadMetric::name);
    return {
        "attention",
        "List what each attention head does with a text, or print one head's weights.",
        {Attention::capability},
        textPairArguments(),
        {ablationOption(),
         countOption("max-tokens", 512, "Cut the text to this many tokens, special ones included.", 8), epochOption()},
        {countOption("layer", 1, "The layer of the attention map, counting from the input.", 1),
         countOption("head", 1, "The head of the attention map.", 1),
         choiceOption("show", {MapChoice::scopeNames.begin(), MapChoice::scopeNames.end()},
                      "One head, the mean over the layer's heads, or the attention rollout up to the layer."),
         switchOption("words", "Join subword tokens into words: the sum over keys, and the mean over queries."),
         switchOption("hide-special",
                      "Leave special tokens out of the map, and report the fraction of attention that they receive."),
         textOption(
             "cell",
             "Show the arithmetic of the head's weight at QUERY:KEY, counting tokens from 1, and that query's output."),
         choiceOption("sort", orders, "The order of the table of heads.")}};
}

AttentionQuery::AttentionQuery(QueryContext& context) {
    const Run& run = context.run();
    // A fine-tuned run keeps its own copy of its base model, whose run and snapshots may have been deleted.
    if (context.has("epoch") || run.weights.empty() || !listSnapshots(context.workspace(), run.id).empty())
        snapshots = context.snapshotOf(run);
    model = context.model<Attention>();
    trace = context.cache.traces.get(toText(signatureOf<AttentionQuery>().key(context.request)), [&] {
        const auto turn = waitForCores();
        return std::make_shared<AttentionTrace>(
            model->attend(encodeArguments(context, *model), parseHeads(context.options.text("off"))));
    });
    Curves curves = trace->nextSentence || trace->isCross ? loadMetrics(context.workspace(), run.id) : Curves();
    if (const auto& points = curves["valid/next_sentence_accuracy"]; !points.empty())
        nextSentenceAccuracy = points.back().value;
    if (const auto& points = curves["valid/bleu"]; !points.empty()) bleu = bestPoint("valid/bleu", points).value;
}

Report AttentionQuery::report(QueryContext& context) const {
    const Settings& options = context.options;
    Report out{.json = context.wantsJson ? traceJson(*trace) : Json(),
               .warnings = warningIfAny(trace->keys.cut > 0 ? trace->keys.notice() : ""),
               .compact = true};
    out.add("heads", headMetricTable(profileHeads(*trace, headMetricNamed(options.text("sort")))));
    const Attention::Shape shape = model->shape();
    out.json["kv_heads"] = shape.heads / shape.group;
    if (shape.group > 1)
        out.remarks.push_back(
            fmt::format("In each layer, every {} neighbouring heads share their keys and values.", shape.group));
    if (const auto sink = AttentionSink::of(*trace, shape.causal)) {
        out.json["sink"] = {{"position", sink->position + 1}, {"share", sink->share}};
        out.remarks.push_back(fmt::format("{} is an attention sink: it gets {} of the other tokens' weight.",
                                          inQuotes(trace->keys.tokens[sink->position].name),
                                          formatPercent(sink->share)));
    }
    const MapChoice choice{{options.count("layer") - 1, options.count("head") - 1},
                           MapChoice::scopeNamed(options.text("show")),
                           options.flag("words"),
                           options.flag("hide-special")};
    if (std::ranges::any_of(std::array{"layer", "head", "show", "words", "hide-special"},
                            [&](const char* name) { return context.has(name); })) {
        const AttentionMap map(*trace, choice);
        out.json["map"] = {{"queries", labelsOf(map.queries)},
                           {"keys", labelsOf(map.keys)},
                           {"weights", roundedRows(map.weights, map.keys.size())},
                           {"hidden_share", map.hiddenShare()}};
        out.text = choice.title() + '\n' + map.table().toText();
        if (choice.hideSpecial)
            out.text += fmt::format("Hidden special tokens take {} of the weight.\n", formatPercent(map.hiddenShare()));
    }
    for (const auto [query, key] : parseHeads(options.text("cell"))) {
        const CellArithmetic cell(*model, *trace, choice.head, query, key);
        const HeadOutput summed(*trace, choice.head, query);
        out.json["cells"].emplace_back(cell.json()).update(summed.json());
        out.text += fmt::format("{} → {}: {}\n", inQuotes(trace->queries.tokens[query].name),
                                inQuotes(trace->keys.tokens[key].name), cell.formula());
        out.text += fmt::format(
            "The head's output, the weighted sum of {}, begins {:.2f}.\n", countOf(summed.terms.size(), "value vector"),
            fmt::join(std::span(summed.output).first(std::min<size_t>(4, summed.output.size())), " "));
    }
    if (trace->nextSentence) {
        out.json["next_sentence"] = *trace->nextSentence;
        out.text +=
            fmt::format("The second sentence follows the first with probability {:.4f}.\n", *trace->nextSentence);
    }
    return out;
}

}  // namespace lexiscope
