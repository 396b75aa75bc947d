#include "core/queries/inside/trace.h"

#include <numeric>

#include "core/api/masked_lm.h"
#include "core/eval/generation.h"
#include "core/queries/attention/attention.h"

namespace lexiscope {
namespace {

void reportValues(const PassTrace& trace, size_t index, QueryContext& context, Report& out) {
    const ForwardPass& pass = trace.pass;
    const PassStep& step = pass.steps[index];
    const bool byHead = step.kind == PassStep::Kind::AttentionWeights;
    const size_t rows = step.rows() / step.heads;
    const size_t head = byHead ? context.options.count("head") - 1 : 0;
    if (head >= step.heads) throw UsageError("There is no head {}. Each layer has {}.", head + 1, step.heads);
    const auto valuesOf = [&](size_t which) {
        return rowsOf(std::span(step.values).subspan(which * rows * step.columns, rows * step.columns), step.columns);
    };
    if (context.wantsJson) out.json["values"] = byHead ? Json::array() : valuesOf(0);
    for (size_t each = 0; context.wantsJson && byHead && each < step.heads; ++each)
        out.json["values"].push_back(valuesOf(each));
    out.compact = true;

    Table table{{"Token"}};
    if (step.byOutput) {
        table.columns.insert(table.columns.end(), {"Column", "Value"});
        for (const WordId output : trace.leadersOf(index, 10))
            table.rows.push_back(
                {trace.outputName(output), Cell::integer(output + 1), Cell::significant(step.values[output], 4)});
    } else {
        for (size_t column = 0; column < step.columns; ++column)
            table.columns.push_back(byHead ? pass.encoding.tokens[column].name : std::to_string(column + 1));
        for (size_t row = 0; row < rows; ++row) {
            std::vector<Cell>& cells =
                table.rows.emplace_back(1, pass.encoding.tokens[step.atPosition ? pass.position : row].name);
            for (const float value : step.row(head * rows + row)) cells.push_back(Cell::real(value, 4));
        }
    }
    out.text = fmt::format("{}, {}: {}\n{}", step.title, shapeText(step), formulaOf(pass, index), table.toText());
    if (!context.has("cell")) return;
    const auto [row, column] = cellNamed(context.options.text("cell"), rows, step.columns);
    out.add("working", trace.working(index, head * rows + row, column).table());
}

}  // namespace

Signature PassTrace::signature() {
    return {
        "trace",
        "Follow a text through a network: list the steps of the forward pass, or print one's matrix.",
        {Traceable::capability},
        {runArgument(), {"TEXT", "The text to read."}},
        Declaration{
            countOption(
                "position", 0,
                "The token, from 1, whose hidden state makes the prediction; 0 is the last token or the first mask."),
            epochOption()} +
            only(generationDeclaration(), {"temperature", "top-k"}),
        {textOption("at", "The step whose values to print, by the name of its hook, such as q or mlp_out."),
         countOption("layer", 0, "The layer of that step, or the one whose steps to list."),
         countOption("head", 1, "For the attention weights, the head to print.", 1),
         textOption("cell", "Also show the arithmetic for this ROW:COLUMN of the step.")}};
}

PassTrace::PassTrace(QueryContext& context)
    : model(context.model<Traceable>()), temperature(context.options.real("temperature")) {
    const Encoding encoding = readForPrediction(context, *model, 0, false);
    const size_t given = context.options.count("position");
    if (given > encoding.size()) throw Error("There is no token {}: the text has {}.", given, encoding.size());
    const auto turn = waitForCores();
    context.progress.step("Reading", 0);
    pass = model->trace(encoding, given > 0 ? given - 1 : model->readoutPosition(encoding));
    if (const auto* masked = dynamic_cast<const MaskedLm*>(model.get());
        masked != nullptr && encoding.tokens[pass.position].name != masked->tokenizer().rules().mask)
        notice = fmt::format("{} is not masked, so the model sees the token that it is asked to predict.",
                             inQuotes(encoding.tokens[pass.position].name));
    PassStep& last = pass.steps.back();
    if (last.kind != PassStep::Kind::Softmax || (temperature == 1 && context.options.count("top-k") == 0)) return;
    // The probabilities of rare tokens underflow in a float, so the logits are where a higher temperature starts from.
    std::vector<double> scores(last.columns);
    for (const size_t input : last.inputs)
        std::ranges::transform(scores, pass.steps[input].values, scores.begin(), std::plus());
    const double largest = std::ranges::max(scores);
    for (double& score : scores) score = std::exp(score - largest);
    std::ranges::fill(last.values, 0.0F);
    for (const auto [token, probability] :
         samplingDistribution(scores, {generationDeclaration(), context.givenAmong(generationDeclaration())}))
        last.values[token] = static_cast<float>(probability);
}

std::optional<size_t> PassTrace::stepNamed(const std::string& name, size_t layer) const {
    const auto found = std::ranges::find_if(pass.steps, [&](const PassStep& step) {
        return step.name == name && (layer == 0 || pass.layerOf(step) == 0 || pass.layerOf(step) == layer);
    });
    return found != pass.steps.end() ? std::optional<size_t>(found - pass.steps.begin()) : std::nullopt;
}

std::vector<WordId> PassTrace::leadersOf(size_t step, size_t count) const {
    // Each step of an output stage lists the same outputs, in the order that they have before any top-k.
    while (pass.steps[step].kind != PassStep::Kind::Softmax) ++step;
    const auto score = [&](WordId output) {
        float sum = 0;
        for (const size_t input : pass.steps[step].inputs) sum += pass.steps[input].values[output];
        return sum;
    };
    std::vector<WordId> order(pass.steps[step].columns);
    std::iota(order.begin(), order.end(), 0);
    count = std::min(count, order.size());
    std::ranges::partial_sort(order, order.begin() + static_cast<ptrdiff_t>(count), std::greater(), score);
    order.resize(count);
    return order;
}

Table PassTrace::stepTable(size_t layer) const {
    Table table{{"Stage", "Hook", "Step", "Shape"}};
    for (const PassStep& step : pass.steps) {
        if (layer == 0 || pass.layerOf(step) == layer)
            table.rows.push_back({pass.stages[step.stage].title, step.name, step.title, shapeText(step)});
    }
    return table;
}

Report PassTrace::report(QueryContext& context) const {
    const size_t layer = context.options.count("layer");
    const size_t layers = std::ranges::max(pass.stages, {}, &ForwardPass::Stage::layer).layer;
    if (layer > layers) throw UsageError("There is no layer {}. This model has {}.", layer, layers);
    Report out{{{"tokens", pass.encoding.each(&Encoding::Token::name)},
                {"position", pass.position + 1},
                {"steps", Json::array()}},
               {},
               warningIfAny(notice)};
    Words names;
    for (const PassStep& step : pass.steps) {
        const size_t own = pass.layerOf(step);
        out.json["steps"].push_back(
            {{"name", step.name}, {"layer", own > 0 ? Json(own) : Json()}, {"shape", shapeOf(step)}});
        if ((layer == 0 || own == layer) && std::ranges::count(names, step.name) == 0) names.push_back(step.name);
    }
    if (const std::string name = context.options.text("at"); !name.empty()) {
        const std::optional<size_t> step = stepNamed(name, layer);
        if (!step) throw UsageError("There is no step {}. Choose from {}.", inQuotes(name), join(names, ", "));
        reportValues(*this, *step, context, out);
    } else if (context.has("cell")) {
        throw UsageError("--cell needs --at, which names the step.");
    } else {
        out.text = fmt::format("Tokens: {}\n{}", join(pass.encoding.each(&Encoding::Token::name), " | "),
                               stepTable(layer).toText());
    }
    if (!pass.steps.back().byOutput || context.options.text("at") == pass.steps.back().name) return out;
    Table predictions{{"Prediction", "Probability"}};
    for (const WordId output : leadersOf(pass.steps.size() - 1, 5))
        predictions.rows.push_back({outputName(output), Cell::significant(pass.steps.back().values[output], 4)});
    out.add("predictions", predictions);
    return out;
}

}  // namespace lexiscope
