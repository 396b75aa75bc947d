#include "core/queries/inside/saliency.h"

#include <numeric>

#include "core/api/labeller.h"
#include "core/api/two_way_lm.h"
#include "core/eval/generation.h"
#include "core/eval/masked_scores.h"
#include "core/math/statistics.h"
#include "core/queries/tasks/typed_labels.h"

namespace lexiscope {

Signature Saliency::signature() {
    return {
        "saliency",
        "Measure how much each token of a text adds to a classifier's or a language model's answer.",
        {CausalLm::capability, MaskedLm::capability, TwoWayLm::capability, Labeller::capability},
        {runArgument(), {"TEXT", "The text to label or to continue."}, {"SECOND", "The second text of a pair.", false}},
        only(logitTargetOptions(), {"answer"}) +
            Declaration{choiceOption("method", {methodNames.begin(), methodNames.end()},
                                     "Leave each token out, or integrate the gradient from zero embeddings."),
                        epochOption()}};
}

Saliency::Saliency(QueryContext& context) {
    const bool integrates = context.options.text("method") == methodNames[1];
    const auto model = context.model<Model>();
    const bool labels = dynamic_cast<const Labeller*>(model.get()) != nullptr;
    if (!labels && !context.argument(1).empty()) throw UsageError("Only a classifier takes a second text.");
    if (const auto* network = dynamic_cast<const Predictor*>(model.get());
        network != nullptr && network->outputs() != nullptr) {
        explainNetwork(context, *network, integrates);
    } else if (integrates) {
        throw Error(
            "Integrated gradients need one network from the embeddings to one softmax, and this model is not one. "
            "Leave tokens out instead.");
    } else {
        labels ? explainLabel(context) : explainCounts(context);
    }
}

void Saliency::occlude(const std::function<double(size_t)>& probabilityWithout, const Progress& progress) {
    for (size_t token = 0; token < tokens.size(); ++token) {
        progress.step("Leaving each token out", static_cast<double>(token) / static_cast<double>(tokens.size()));
        scores.push_back(std::log(probability) - std::log(probabilityWithout(token)));
    }
}

void Saliency::explainNetwork(QueryContext& context, const Predictor& model, bool integrates) {
    const Encoding encoding = readForPrediction(context, model, 0, true, context.argument(1));
    const bool masks = dynamic_cast<const MaskedLm*>(&model) != nullptr;
    std::vector<size_t> positions;
    for (size_t position = 0; position < encoding.size(); ++position) {
        const Encoding::Token& token = encoding.tokens[position];
        if (token.special || (masks && hasMask(token.name))) continue;
        positions.push_back(position);
        tokens.push_back(token.name);
    }
    if (tokens.empty() || encoding.size() < 2) throw Error("The text is too short to compare its tokens. Add a word.");
    const ChosenTarget target(context, model, encoding);
    answer = target.answer;
    probability = model.outputProbabilities(encoding)[target.ids.answer];
    if (const auto* attending = dynamic_cast<const Attention*>(&model)) {
        const AttentionTrace trace = attending->attend(encoding, {});
        attention.resize(positions.size());
        for (size_t head = 0; head < trace.heads; ++head) {
            const std::span<const float> row =
                trace.row({trace.layers.size() - 1, head}, model.readoutPosition(encoding));
            for (size_t i = 0; i < positions.size(); ++i)
                attention[i] += row[positions[i]] / static_cast<double>(trace.heads);
        }
    }
    if (integrates) return integrate(model, encoding, positions, target.ids.answer, context.progress);
    occlude(
        [&](size_t token) {
            Encoding shorter = encoding;
            shorter.tokens.erase(shorter.tokens.begin() + static_cast<ptrdiff_t>(positions[token]));
            return model.outputProbabilities(shorter)[target.ids.answer];
        },
        context.progress);
}

/// Integrated gradients (Sundararajan et al. 2017), by the trapezoid rule. The steps are doubled until the scores add
/// up.
void Saliency::integrate(const Predictor& model, const Encoding& encoding, const std::vector<size_t>& positions,
                         WordId output, const Progress& progress) {
    constexpr size_t fewestSteps = 32;
    constexpr size_t mostSteps = 512;
    constexpr size_t together = 8;
    const auto at = [&](size_t step) {
        Vector factors(encoding.size(), 1);
        for (const size_t position : positions) factors[position] = static_cast<float>(step) / mostSteps;
        return model.slopes(encoding, output, factors);
    };
    std::vector<std::optional<Predictor::Slopes>> path(mostSteps + 1);
    for (steps = fewestSteps;; steps *= 2) {
        std::vector<size_t> missing;
        for (size_t step = 0; step <= mostSteps; step += mostSteps / steps) {
            if (!path[step]) missing.push_back(step);
        }
        for (size_t first = 0; first < missing.size(); first += together) {
            progress.step(fmt::format("Integrating in {} steps", steps),
                          static_cast<double>(first) / static_cast<double>(missing.size()));
            parallelFor(std::min(together, missing.size() - first), 1,
                        [&](size_t i, size_t) { path[missing[first + i]] = at(missing[first + i]); });
        }
        scores.assign(positions.size(), 0);
        for (size_t step = 0; step <= mostSteps; step += mostSteps / steps) {
            const double weight = (step % mostSteps == 0 ? 0.5 : 1.0) / static_cast<double>(steps);
            for (size_t i = 0; i < positions.size(); ++i)
                scores[i] += weight * path[step].value().byToken[positions[i]];
        }
        const double whole =
            wholeChange.emplace(path.back().value().logProbability - path.front().value().logProbability);
        if (steps == mostSteps ||
            std::abs(std::reduce(scores.begin(), scores.end()) - whole) <= 0.02 * std::abs(whole) + 0.001)
            return;
    }
}

void Saliency::explainCounts(QueryContext& context) {
    const auto model = context.model<CausalLm>();
    if (!model->isNormalised()) throw Error("This model gives scores, not probabilities, so ln P is undefined.");
    const Lexicon& lexicon = model->lexicon();
    const LmText text = lexicon.encode(context.argument(), true);
    std::vector<size_t> positions;
    for (size_t position = 0; position < text.tokens.size(); ++position) {
        if (text.tokens[position] == lexicon.end()) continue;
        positions.push_back(position);
        tokens.emplace_back(lexicon.name(text.tokens[position]));
    }
    if (tokens.empty()) throw Error("The text has no tokens.");
    const std::vector<double> next = model->next(text);
    WordId output = likeliest(next, 1).at(0).token;
    if (const std::string typed = context.options.text("answer"); !typed.empty()) {
        const LmText read =
            lexicon.encode(lexicon.bytePairs() != nullptr && typed.front() != ' ' ? ' ' + typed : typed, true);
        if (read.tokens.size() != 1 || !read.unknownAt.empty())
            throw Error("{} is not one token of this model's vocabulary.", inQuotes(typed));
        output = read.tokens.front();
    }
    answer = lexicon.name(output);
    probability = next[output];
    occlude(
        [&](size_t token) {
            LmText shorter;
            for (size_t position = 0; position < text.tokens.size(); ++position) {
                if (position != positions[token]) appendToken(lexicon, text.tokens[position], shorter);
            }
            return model->next(shorter)[output];
        },
        context.progress);
}

/// A model that is not one network, such as a probe on a frozen base, is given the text without each word in turn.
void Saliency::explainLabel(QueryContext& context) {
    const auto model = context.model<Labeller>();
    const LabelSet& labels = model->labels();
    if (labels.isOpen() || labels.isNumeric() || labels.kind == Dataset::Kind::Tokens)
        throw Error("This model does not choose a class for a whole text, so it has no one answer to explain.");
    const Words texts = context.request.arguments;
    std::vector<std::pair<size_t, ByteSpan>> places;
    for (size_t which = 0; which < texts.size(); ++which) {
        const MappedVector<ByteSpan> spans = wordSpans(texts[which]);
        if (spans.size() < 2) throw Error("The text is too short to compare its words. Add a word.");
        for (const ByteSpan span : spans) {
            places.emplace_back(which, span);
            tokens.push_back(texts[which].substr(span.begin, span.end - span.begin));
        }
    }
    answer = context.options.text("answer").empty() ? TypedLabels(*model, texts).answers.front().label
                                                    : context.options.text("answer");
    const auto probabilityFor = [&](const Words& given) {
        const std::vector<TypedLabels::Answer> all = TypedLabels(*model, given).answers;
        const auto found = std::ranges::find(all, answer, &TypedLabels::Answer::label);
        if (found == all.end()) throw Error("This model has no class {}.", inQuotes(answer));
        return found->probability;
    };
    probability = probabilityFor(texts);
    occlude(
        [&](size_t token) {
            Words shorter = texts;
            const auto [which, span] = places[token];
            shorter[which].replace(span.begin, span.end - span.begin, " ");
            return probabilityFor(shorter);
        },
        context.progress);
}

std::optional<double> Saliency::rankCorrelation() const {
    if (attention.empty()) return std::nullopt;
    // An attention weight has no sign, so it is compared with the size of a score.
    std::vector<double> sizes(scores.size());
    std::ranges::transform(scores, sizes.begin(), [](double score) { return std::abs(score); });
    return spearman(sizes, attention);
}

Table Saliency::table() const {
    Table result{{"Token", "Score"}};
    if (!attention.empty()) result.columns.emplace_back("Attention");
    for (size_t i = 0; i < tokens.size(); ++i) {
        result.rows.push_back({tokens[i], Cell::real(scores[i], 4)});
        if (!attention.empty()) result.rows.back().push_back(Cell::real(attention[i], 4));
    }
    return result;
}

std::string Saliency::summary() const {
    std::string text = fmt::format("The probability of {} is {:.4g}.", inQuotes(answer), probability);
    if (wholeChange)
        text += fmt::format(" In {} steps the scores add up to {:.3f}, and the exact sum is {:.3f}.", steps,
                            std::reduce(scores.begin(), scores.end()), *wholeChange);
    if (const auto rho = rankCorrelation())
        text +=
            fmt::format(" Spearman's rank correlation between attention and the size of the scores is {:.2f}.", *rho);
    return text;
}

Report Saliency::report(QueryContext& /*context*/) const {
    const std::optional<double> rho = rankCorrelation();
    Report out{{{"tokens", tokens},
                {"scores", scores},
                {"answer", answer},
                {"probability", probability},
                {"attention", attention.empty() ? Json() : Json(attention)},
                {"rank_correlation", rho ? Json(*rho) : Json()}},
               table().toText() + summary() + '\n'};
    if (wholeChange) out.json.update({{"steps", steps}, {"exact_sum", *wholeChange}});
    return out;
}

}  // namespace lexiscope
