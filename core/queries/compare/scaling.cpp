#include "core/queries/compare/scaling.h"

#include "core/api/causal_lm.h"
#include "core/formats/rows.h"
#include "core/runs/seeds.h"
#include "core/store/metrics.h"

namespace lexiscope {
namespace {

/// Whether two runs differ in nothing but their size, their length and their seed.
bool differOnlyInScale(const Run& a, const Run& b) {
    const auto rest = [](const Run& run) {
        Json settings = completeSettings(run);
        for (const char* name : {"dim", "hidden", "layers", "heads", "tokens", "epochs", "steps", "seed", "threads",
                                 "validations", "snapshots"})
            settings.erase(name);
        return settings;
    };
    return a.model == b.model && a.corpora == b.corpora && rest(a) == rest(b);
}

ScalingReport::Row scalingRowOf(Workspace& workspace, const Run& run) {
    const uint64_t step = chosenStep(workspace, run);
    const auto loss = valueAt(loadMetrics(workspace, run.id), "valid/loss", step);
    if (!loss || !std::isfinite(*loss)) throw Error("{} has no validation loss.", inQuotes(run.name));
    return {{static_cast<double>(run.summary.parameters), static_cast<double>(step), *loss}, run};
}

std::vector<ScalingReport::Row> scalingRows(QueryContext& context) {
    const Run& first = context.run();
    const auto textOf = [](const Run& run) {
        return std::pair(run.corpora, declaredAmong(languageModelDeclaration(), completeSettings(run)));
    };
    std::vector<ScalingReport::Row> rows;
    for (const Run& run : context.request.runs) {
        if (!suitsScaling(run))
            throw Error("{} is not a finished neural language model with a validation text.", inQuotes(run.name));
        if (textOf(run) != textOf(first))
            throw Error("{} and {} differ in their text or its tokens, so their losses cannot be compared.",
                        inQuotes(first.name), inQuotes(run.name));
        rows.push_back(scalingRowOf(context.workspace(), run));
    }
    for (const Run& run : rows.size() == 1 ? listRuns(context.workspace()) : std::vector<Run>()) {
        if (suitsScaling(run) && run.summary.parameters < first.summary.parameters && differOnlyInScale(run, first))
            rows.push_back(scalingRowOf(context.workspace(), run));
    }
    std::ranges::stable_sort(rows, {}, [](const ScalingLaw::Point& row) { return std::pair(row.weights, row.tokens); });
    return rows;
}

std::optional<ScalingLaw> lawOf(std::span<const ScalingReport::Row> rows) {
    return ScalingLaw::fit(std::vector<ScalingLaw::Point>(rows.begin(), rows.end()));
}

}  // namespace

bool suitsScaling(const Run& run) {
    return hasCapability(run, CausalLm::capability) && run.settings.contains("lr") && run.bases.empty() &&
           run.status == Status::Finished && hasValidationText(run);
}

const Declaration& forecastDeclaration() {
    static const Declaration declaration{
        Setting{"weights", "Weights", 0, "Predict the loss of a model with this many weights."}.atMost(1e13),
        Setting{"tokens", "Tokens", 0, "Predict the loss after this many tokens of training."}.atMost(1e15)};
    return declaration;
}

Signature ScalingReport::signature() {
    return {"scaling",
            "Fit a scaling law to runs of several sizes and lengths, and predict a larger run.",
            {CausalLm::capability},
            {runsArgument("Runs on one text. One run stands for itself and all smaller ones like it.")},
            forecastDeclaration()};
}

ScalingReport::ScalingReport(QueryContext& context) : fitted(scalingRows(context)) {
    const Row largest = fitted.back();
    const auto rest = std::ranges::find(fitted, largest.weights, &Row::weights);
    const bool standsAlone =
        rest->tokens == largest.tokens && std::ranges::max(fitted, {}, &Row::tokens).tokens == largest.tokens;
    if (standsAlone) law = lawOf({fitted.begin(), rest});
    if (law) {
        heldOut.assign(rest, fitted.end());
        fitted.erase(rest, fitted.end());
        forecast = {largest.weights, largest.tokens, law->lossAt(largest.weights, largest.tokens)};
    } else {
        law = lawOf(fitted);
    }
    const double weights = context.options.real("weights");
    const double tokens = context.options.real("tokens");
    if ((weights > 0) != (tokens > 0) && !context.request.exploring)
        throw UsageError("Give both --weights and --tokens, or neither.");
    if (law && weights > 0 && tokens > 0) forecast = {weights, tokens, law->lossAt(weights, tokens)};
}

double ScalingReport::heldOutLoss() const {
    double total = 0;
    for (const Row& row : heldOut) total += row.loss;
    return total / static_cast<double>(heldOut.size());
}

Table ScalingReport::table() const {
    Table result{{"Run", "Weights", "Tokens", "Loss", "By the law", "Role"}};
    for (const std::vector<Row>* rows : {&heldOut, &fitted}) {
        for (const Row& row : *rows)
            result.rows.push_back({row.run.name, Cell::integer(row.run.summary.parameters),
                                   Cell::integer(std::llround(row.tokens)), Cell::real(row.loss, 3),
                                   Cell::real(law ? law->lossAt(row.weights, row.tokens) : NAN, 3),
                                   rows == &heldOut ? "predicted" : "fitted"});
    }
    return result;
}

std::string ScalingReport::finding() const {
    if (!law) return "A law needs six runs or more, with three sizes and three numbers of tokens among them.";
    std::string text = fmt::format(
        "loss = {:.2f} + {:.3g} / N^{:.2f} + {:.3g} / D^{:.2f}, for N weights and D tokens, is typically off by {:.3f} "
        "on the runs that it was fitted to.",
        law->irreducible, law->ofWeights, law->alpha, law->ofTokens, law->beta, law->error);
    if (!forecast) return text;
    text += fmt::format(" It predicts {:.3f} for {} weights and {} tokens", forecast->loss,
                        withCommas(std::llround(forecast->weights)), withCommas(std::llround(forecast->tokens)));
    const bool measured =
        !heldOut.empty() && heldOut.front().weights == forecast->weights && heldOut.front().tokens == forecast->tokens;
    return text + (measured ? fmt::format(", where {:.3f} was measured.", heldOutLoss())
                            : ", and is less reliable the further that lies from them.");
}

Report ScalingReport::report(QueryContext& /*context*/) const {
    Report out{{{"law", nullptr}, {"forecast", nullptr}}};
    out.add("runs", table());
    out.text += '\n' + finding() + '\n';
    if (law)
        out.json["law"] = {{"e", law->irreducible}, {"a", law->ofWeights}, {"alpha", law->alpha},
                           {"b", law->ofTokens},    {"beta", law->beta},   {"error", law->error}};
    if (forecast)
        out.json["forecast"] = {{"weights", forecast->weights}, {"tokens", forecast->tokens}, {"loss", forecast->loss}};
    return out;
}

}  // namespace lexiscope
