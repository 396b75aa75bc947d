#include "core/queries/language/rescore.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/eval/masked_scores.h"
#include "core/queries/language/language_model.h"

namespace lexiscope {
namespace {

std::string lowerCased(std::string_view text) {
    return qString(text).toLower().toStdString();
}

/// Speech recognisers often write in capitals, which would be out of vocabulary for a cased model.
bool knowsMoreInLowerCase(const std::function<Perplexity(const std::string&)>& count, const NbestLists& input) {
    std::string sample;
    for (const auto& list : std::span(input.lists).first(std::min<size_t>(50, input.lists.size())))
        sample += list.candidates.front().text + '\n';
    const Perplexity lower = count(lowerCased(sample));
    const Perplexity asWritten = count(sample);
    return 2 * lower.unknown < asWritten.unknown || 4 * lower.tokens < 3 * asWritten.tokens;
}

NbestLists listsAskedFor(const QueryContext& context) {
    const Words& typed = context.request.arguments;
    if (typed.empty() != context.has("nbest")) throw UsageError("Give either candidates or --nbest PATH.");
    return typed.empty() ? readNbest(context.options.text("nbest"), context.options.text("references"),
                                     context.options.text("score-parts"))
                         : typedCandidates(typed);
}

}  // namespace

size_t wordErrors(std::string_view hypothesis, std::string_view reference) {
    const std::string saidText = lowerCased(hypothesis);
    const std::string wantedText = lowerCased(reference);
    const std::vector<std::string_view> wanted = splitFields(wantedText);
    std::vector<size_t> costs(wanted.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const std::string_view word : splitFields(saidText)) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j < costs.size(); ++j) {
            const size_t best = std::min({costs[j] + 1, costs[j - 1] + 1, diagonal + (word == wanted[j - 1] ? 0 : 1)});
            diagonal = std::exchange(costs[j], best);
        }
    }
    return costs.back();
}

Rescoring::Rescoring(const CausalLm& model, NbestLists lists, const Progress& progress) : input_(std::move(lists)) {
    // Candidates may differ in their first token, so it must be scored.
    const auto bos = model.lexicon().readsNoBos() ? model.lexicon().opening() : std::nullopt;
    const std::string opening(bos ? model.lexicon().name(*bos) : "");
    if (model.lexicon().readsNoBos() && !bos)
        input_.warnings.emplace_back(
            "This model has no bos_token or eos_token to read before a text, so each candidate's first token is not "
            "scored.");
    const auto count = [&](const std::string& text) {
        const LmText encoded = model.lexicon().encode(text, false);
        return Perplexity{.tokens = encoded.tokens.size(), .unknown = encoded.unknownAt.size()};
    };
    assess(
        count, [&](const std::string& text) { return ScoredText(model, opening + text, false).total; }, progress);
}

Rescoring::Rescoring(const MaskedLm& model, NbestLists lists, const Progress& progress)
    : input_(std::move(lists)), pseudo_(true) {
    if (model.isDemonstration()) throw Error("{}", demonstrationNotice);
    const PieceTokenizer& tokenizer = model.tokenizer();
    const auto count = [&](const std::string& text) {
        const Encoding encoded = tokenizer.read(text, {}, SIZE_MAX);
        const auto unknown = std::ranges::count(encoded.tokens, tokenizer.rules().unknown, &Encoding::Token::name);
        return Perplexity{.tokens = encoded.size(), .unknown = static_cast<size_t>(unknown)};
    };
    const auto score = [&](const std::string& text) {
        // A candidate would gain from every token that went unscored, so none may be cut off, and an unknown token has
        // the probability of a uniform guess.
        if (count(text).tokens > model.limit())
            throw Error("A candidate is longer than the {} that this model reads: {}", countOf(model.limit(), "token"),
                        inQuotes(text));
        Perplexity total = measurePseudoPerplexity(model, {text}, {.stopRequested = progress.stopRequested});
        total.log10 -= static_cast<double>(total.unknown) * std::log10(tokenizer.vocabulary().size());
        total.tokens += total.unknown;
        return total;
    };
    assess(count, score, progress);
}

void Rescoring::assess(const Scorer& count, const Scorer& score, const Progress& progress) {
    const bool lower = knowsMoreInLowerCase(count, input_);
    if (lower)
        input_.warnings.emplace_back(
            "The candidates were scored in lower case, in which the model knows more of their words.");
    size_t tokens = 0;
    size_t unknown = 0;
    for (const NbestLists::List& list : input_.lists) {
        progress.step("Scoring", static_cast<double>(assessments_.size()) / static_cast<double>(input_.lists.size()));
        std::vector<Assessment>& own = assessments_.emplace_back();
        for (const NbestLists::Candidate& candidate : list.candidates) {
            const Perplexity scored = score(lower ? lowerCased(candidate.text) : candidate.text);
            tokens += scored.tokens;
            unknown += scored.unknown;
            own.push_back({std::isnan(scored.log10) ? -INFINITY : scored.log10 * std::log(10),
                           list.reference ? wordErrors(candidate.text, *list.reference) : 0});
        }
        if (list.reference) referenceWords_ += splitFields(*list.reference).size();
    }
    unknownRate_ = static_cast<double>(unknown) / static_cast<double>(std::max<size_t>(tokens, 1));
    if (unknown > 0) {
        input_.warnings.push_back(fmt::format(
            "{} of the tokens are unknown to the model, which {}.", formatPercent(unknownRate_),
            pseudo_ ? "gives each the probability of a uniform guess" : "may find <unk> likelier than the right word"));
    }
}

double Rescoring::total(size_t list, size_t candidate, double weight) const {
    return input_.lists[list].candidates[candidate].score +
           (weight == 0 ? 0 : weight * assessments_[list][candidate].logProbability);
}

std::vector<size_t> Rescoring::ranked(size_t list, double weight) const {
    std::vector<size_t> order(assessments_[list].size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t candidate) { return total(list, candidate, weight); });
    return order;
}

Table Rescoring::ranking(size_t list, double weight) const {
    Table table{{"Text", "Score", "LM", "Total"}};
    for (const size_t i : ranked(list, weight)) {
        const NbestLists::Candidate& candidate = input_.lists[list].candidates[i];
        table.rows.push_back({candidate.text, Cell::real(candidate.score, 2),
                              Cell::real(assessments_[list][i].logProbability, 2),
                              Cell::real(total(list, i, weight), 2)});
    }
    return table;
}

Table Rescoring::results(double weight) const {
    if (input_.lists.size() == 1) return ranking(0, weight);
    Table table{{"Id", "Text", "Was", "Errors"}};
    for (size_t list = 0; list < assessments_.size(); ++list) {
        const size_t best = ranked(list, weight).front();
        table.rows.push_back({input_.lists[list].id, input_.lists[list].candidates[best].text, Cell::integer(best + 1),
                              Cell::integer(assessments_[list][best].errors)});
    }
    if (!hasReferences()) table.eraseColumn("Errors");
    return table;
}

double Rescoring::wordErrorRate(double weight) const {
    size_t errors = 0;
    for (size_t list = 0; list < assessments_.size(); ++list)
        errors += assessments_[list][ranked(list, weight).front()].errors;
    return static_cast<double>(errors) / static_cast<double>(referenceWords_);
}

double Rescoring::oracleRate() const {
    size_t errors = 0;
    for (const std::vector<Assessment>& list : assessments_)
        errors += std::ranges::min(list, {}, &Assessment::errors).errors;
    return static_cast<double>(errors) / static_cast<double>(referenceWords_);
}

Table Rescoring::errorTable() const {
    Table table{{"Weight", "WER"}};
    for (const auto& [weight, rate] : errorCurve()) table.rows.push_back({Cell::real(weight, 2), Cell::real(rate, 4)});
    return table;
}

std::vector<std::pair<double, double>> Rescoring::errorCurve() const {
    std::vector<std::pair<double, double>> curve;
    for (int step = 0; step <= 50; ++step) curve.emplace_back(step / 50.0, wordErrorRate(step / 50.0));
    return curve;
}

Signature Rescoring::signature() {
    return {"rescore",
            "Rank candidates by their own score plus a weighted language model score.",
            {CausalLm::capability, MaskedLm::capability},
            {runArgument(), {"CANDIDATE", "A text, perhaps with its score in brackets at the end.", false, true}},
            {textOption("nbest",
                        "A file of id, score and text between tabs, an ESPnet folder, builtin:transcripts or "
                        "builtin:translations."),
             textOption("references", "The right text for each id, for word error rates."),
             textOption("score-parts", "How to weight the parts of an ESPnet score.", usualScoreParts), alphaOption()},
            {{.name = "weight",
              .initial = 0.5,
              .help = "The weight of the language model's log probability.",
              .max = 1000}}};
}

Rescoring::Rescoring(QueryContext& context)
    : Rescoring(hasCapability(context.run(), MaskedLm::capability)
                    ? Rescoring(*context.model<MaskedLm>(), listsAskedFor(context), context.progress)
                    : Rescoring{*languageModelOf(context), listsAskedFor(context), context.progress}) {}

Report Rescoring::report(QueryContext& context) const {
    const double weight = context.options.real("weight");
    Report out{.json = {{"weight", weight}, {"unknown_rate", unknownRate_}, {"pseudo", pseudo_}},
               .warnings = input_.warnings};
    out.add("results", results(weight));
    if (!hasReferences()) return out;
    out.json.update({{"wer", wordErrorRate(weight)}, {"oracle_wer", oracleRate()}, {"curve", errorTable().toJson()}});
    out.text = fmt::format(
        "{}\nWord error rate: {:.2f}% at weight {}, {:.2f}% without the model, and {:.2f}% at best.\n",
        errorTable().toText(), 100 * wordErrorRate(weight), weight, 100 * wordErrorRate(0), 100 * oracleRate());
    return out;
}

}  // namespace lexiscope
