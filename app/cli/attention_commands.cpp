#include <cmath>

#include "app/cli/command.h"
#include "core/eval/word_states.h"
#include "core/queries/attention/attention_map.h"
#include "core/queries/attention/guesses.h"
#include "core/queries/attention/head_metrics.h"
#include "core/runs/models.h"

namespace lexiscope::cli {
namespace {

template <typename Capability>
struct Inspected {
    explicit Inspected(Invocation& invocation)
        : model(requireCapability<Capability>(modelOf(invocation, invocation.run()), invocation.run())),
          encoding(model->read(invocation.arguments.at("TEXT"), invocation.arguments["SECOND"], model->limit())) {
        if (encoding.cut > 0) invocation.terminal.warn({encoding.notice()});
    }

    std::shared_ptr<const Capability> model;
    Encoding encoding;
};

/// Rows of floats, without the digits that a float does not have.
Json roundedRows(std::span<const float> values, size_t columns) {
    Json rows = Json::array();
    for (size_t i = 0; i < values.size(); ++i) {
        if (i % columns == 0) rows.push_back(Json::array());
        rows.back().push_back(std::round(values[i] * 1e7) / 1e7);
    }
    return rows;
}

Json traceJson(const AttentionTrace& trace) {
    Json weights = Json::array();
    for (size_t layer = 0; layer < trace.layers.size(); ++layer) {
        Json& heads = weights.emplace_back(Json::array());
        for (size_t index = 0; index < trace.heads; ++index)
            heads.push_back(roundedRows(trace.map({layer, index}), trace.keys.size()));
    }
    Json result{{"queries", trace.queries.each(&Encoding::Token::name)},
                {"keys", trace.keys.each(&Encoding::Token::name)},
                {"ids", trace.keys.each(&Encoding::Token::id)},
                {"cut", trace.keys.cut}};
    result["weights"] = std::move(weights);
    return result;
}

Json labelsOf(const std::vector<TokenGroup>& groups) {
    Json labels = Json::array();
    for (const TokenGroup& group : groups) labels.push_back(group.label);
    return labels;
}

Reply showAttention(Invocation& invocation) {
    const Settings& options = invocation.options;
    const Inspected<Attention> input(invocation);
    const AttentionTrace trace = input.model->attend(input.encoding, parseHeads(options.text("off")));
    const Table heads = headMetricTable(profileHeads(trace, headMetricNamed(options.text("sort"))));
    Reply reply{.json = invocation.wantsJson ? traceJson(trace) : Json(), .text = heads.toText(), .indent = -1};
    reply.json["heads"] = heads.toJson();

    const MapChoice choice{{options.count("layer") - 1, options.count("head") - 1},
                           MapChoice::scopeNamed(options.text("show")),
                           options.flag("words"),
                           options.flag("hide-special")};
    if (std::ranges::any_of(std::array{"layer", "head", "show", "words", "hide-special"},
                            [&](const char* name) { return invocation.given.contains(name); })) {
        const AttentionMap map(trace, choice);
        reply.json["map"] = {{"queries", labelsOf(map.queries)},
                             {"keys", labelsOf(map.keys)},
                             {"weights", roundedRows(map.weights, map.keys.size())},
                             {"hidden_share", map.hiddenShare()}};
        reply.text = choice.title() + '\n' + map.table().toText();
        if (choice.hideSpecial)
            reply.text +=
                fmt::format("Hidden special tokens take {} of the weight.\n", formatPercent(map.hiddenShare()));
    }
    for (const auto [query, key] : parseHeads(options.text("cell"))) {
        const CellArithmetic cell(*input.model, trace, choice.head, query, key);
        reply.json["cells"].push_back(cell.json());
        reply.text += fmt::format("{} → {}: {}\n", inQuotes(trace.queries.tokens[query].name),
                                  inQuotes(trace.keys.tokens[key].name), cell.formula());
    }
    if (trace.follows) {
        reply.json["next_sentence"] = *trace.follows;
        reply.text += fmt::format("The second sentence follows the first with probability {:.4f}.\n", *trace.follows);
    }
    return reply;
}

Reply guessToken(Invocation& invocation) {
    const Settings& options = invocation.options;
    const Inspected<Attention> input(invocation);
    const Encoding& encoding = input.encoding;
    const size_t position =
        options.count("place") > 0 ? options.count("place") - 1 : defaultPosition(*input.model, encoding);
    const Heads off = parseHeads(options.text("off"));
    const Ablation ablation(*input.model, encoding, position, off, options.count("k"));
    const std::string token = position < encoding.size() ? encoding.tokens[position].name : "";
    Table table = ablation.table();
    if (off.empty()) table.eraseColumn("Without");
    Reply reply{{{"place", position + 1}, {"token", token}, {"results", Json::array()}, {"moved", ablation.moved}},
                fmt::format("Token {} {}\n{}", position + 1, inQuotes(token), table.toText())};
    for (const Ablation::Row& row : ablation.rows)
        reply.json["results"].push_back({{"token", row.token}, {"probability", row.with}, {"without", row.without}});
    if (!off.empty())
        reply.text +=
            fmt::format("Without {}, {} of the probability moves.\n", headsText(off), formatPercent(ablation.moved));
    if (options.flag("by-layer")) {
        const Table layers = logitLensTable(*input.model, encoding, position, off);
        reply.json["layers"] = layers.toJson();
        reply.text += '\n' + layers.toText();
    }
    return reply;
}

Reply embedText(Invocation& invocation) {
    const Inspected<Contextual> input(invocation);
    const std::vector<Matrix> layers = input.model->layers(input.encoding);
    Reply reply{.json = {{"tokens", input.encoding.each(&Encoding::Token::name)}}, .indent = -1};
    Table table{{"Token"}};
    for (const Encoding::Token& token : input.encoding.tokens) table.rows.push_back({token.name});
    for (const Matrix& layer : layers) {
        table.columns.push_back(std::to_string(table.columns.size() - 1));
        for (size_t row = 0; row < layer.rows(); ++row) table.rows[row].push_back(Cell::real(norm(layer.row(row)), 1));
        if (invocation.wantsJson)
            reply.json["layers"].push_back(
                roundedRows({layer.data(), layer.rows() * layer.columns()}, layer.columns()));
    }
    const Vector sentence = sentenceVector(layers.back(), input.model->pooling());
    reply.json["sentence"] = roundedRows(sentence, sentence.size()).front();
    reply.text = "The length of each token's vector, by layer. --json gives the vectors.\n" + table.toText();
    return reply;
}

}  // namespace

std::vector<Command> attentionCommands() {
    const std::vector<Argument> arguments{
        runArgument(), {"TEXT", "The text to read."}, {"SECOND", "A second sentence.", false}};
    const Setting off = textOption("off", "Heads to switch off, as LAYER:HEAD with commas between them.");
    Setting sort{.name = "sort", .initial = "layer", .help = "The order of the table of heads.", .choices = {"layer"}};
    std::ranges::transform(headMetrics, std::back_inserter(sort.choices), &HeadMetric::name);
    return {
        {.name = "attention",
         .help = "List what each head does with a text, or print one map.",
         .arguments = arguments,
         .options = {{.name = "layer", .initial = 1, .help = "The layer of the map, from the bottom.", .min = 1},
                     {.name = "head", .initial = 1, .help = "The head of the map.", .min = 1},
                     {.name = "show",
                      .initial = "head",
                      .help = "One head, the mean over the layer's heads, or the rollout up to the layer.",
                      .choices = {MapChoice::scopeNames.begin(), MapChoice::scopeNames.end()}},
                     switchOption("words", "Join pieces into words: the sum over keys, and the mean over queries."),
                     switchOption("hide-special", "Leave special tokens out of the map, and give their share."),
                     textOption("cell",
                                "Show the arithmetic of the head's weight at QUERY:KEY, counting tokens from 1."),
                     sort,
                     off,
                     epochOption()},
         .run = showAttention},
        {.name = "guess",
         .help = "Hide one token from a transformer, and list its guesses with and without some heads.",
         .arguments = arguments,
         .options = {{.name = "place",
                      .initial = 0,
                      .help = "Which token, from 1; 0 is the first mask or the last word."},
                     off,
                     switchOption("by-layer", "Also show what each layer would predict."),
                     countOption(),
                     epochOption()},
         .run = guessToken},
        {.name = "embed",
         .help = "Give each token's vector at every layer.",
         .arguments = arguments,
         .options = {epochOption()},
         .run = embedText},
    };
}

}  // namespace lexiscope::cli
