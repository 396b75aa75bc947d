#include "core/queries/words/ratios.h"

#include <cmath>
#include <numeric>

#include "core/eval/neighbours.h"
#include "core/queries/words/word_group.h"

namespace lexiscope {
namespace {

/// Adds probe words that are associated with the first word, with the second, with both, and with neither.
void chooseProbes(const WordVectors& vectors, const std::array<Vector, 2>& counts, const std::array<double, 2>& totals,
                  std::vector<WordId>& chosen) {
    const std::vector<uint64_t>& all = vectors.vocabulary().counts;
    const auto tokens = static_cast<double>(std::reduce(all.begin(), all.end()));
    std::vector<TopScores> tops(4, TopScores(12));
    for (WordId word = 0; word < vectors.size(); ++word) {
        // The lift is the PMI with one of the two words: log P(word | that word) / P(word).
        const auto lift = [&](size_t side) {
            return std::log(counts.at(side)[word] / totals.at(side) * tokens / static_cast<double>(all[word]));
        };
        const auto offer = [&](size_t kind, double score) { tops[kind].offer(word, static_cast<float>(score)); };
        const double fewer = std::min(counts[0][word], counts[1][word]);
        // A ratio needs a count on both sides, which a small corpus may not offer.
        const double reliability = fewer > 0 ? 1 : 0.25;
        for (size_t side = 0; side < 2; ++side)
            offer(side, reliability * std::sqrt(counts.at(side)[word]) * (lift(side) - std::max(0.0, lift(1 - side))));
        offer(2, std::sqrt(fewer) * (std::min(lift(0), lift(1)) - std::abs(lift(0) - lift(1))));
        offer(3, std::log(fewer) - 10 * (std::abs(lift(0)) + std::abs(lift(1))));
    }
    for (size_t kind = 0; kind < tops.size(); ++kind) {
        const size_t wanted = chosen.size() + (kind < 2 ? 4 : 2);
        for (const Neighbour& probe : tops[kind].best()) {
            if (chosen.size() < wanted && std::ranges::count(chosen, probe.word) == 0) chosen.push_back(probe.word);
        }
    }
}

}  // namespace

CountRatios::CountRatios(const TokenizedText& corpus, const WordVectors& vectors, const CountFit& model,
                         std::string_view text) {
    const bool classic = trimmed(text).empty() && vectors.find("ice") && vectors.find("steam");
    std::vector<WordId> chosen = wordsMeant(vectors, classic ? "ice steam" : text, 2);
    if (chosen.size() < 2) throw Error("Give two words.");
    const Cooccurrences pairs(corpus, vectors.size(), model.window());
    std::array<Vector, 2> counts;
    std::array<double, 2> totals{};
    for (size_t side = 0; side < 2; ++side) {
        words.at(side) = vectors.word(chosen[side]);
        SparseRow row;
        pairs.count(chosen[side], row);
        if (row.columns.empty()) throw Error("{} never occurs near another word.", inQuotes(words.at(side)));
        counts.at(side).resize(vectors.size());
        for (size_t i = 0; const WordId context : row.columns) {
            totals.at(side) += counts.at(side)[context] = row.values[i];
            fits.at(side).contexts.emplace_back(vectors.word(context));
            fits.at(side).points.push_back({std::log(row.values[i++]), model.fittedLogCount(chosen[side], context)});
        }
    }
    if (chosen.size() == 2) chooseProbes(vectors, counts, totals, chosen);
    ratios.columns = {"Probe", fmt::format("P(k | {})", words[0]), fmt::format("P(k | {})", words[1]), "Ratio",
                      "Fitted"};
    for (const WordId probe : std::span(chosen).subspan(2)) {
        const double one = counts[0][probe] / totals[0];
        const double other = counts[1][probe] / totals[1];
        fitted.push_back(std::exp(model.fittedLogCount(chosen[0], probe) - model.fittedLogCount(chosen[1], probe)) *
                         totals[1] / totals[0]);
        ratios.rows.push_back({std::string(vectors.word(probe)), Cell::significant(one, 3), Cell::significant(other, 3),
                               other > 0 ? Cell::significant(one / other, 3) : Cell::figure(one > 0 ? "∞" : "n/a"),
                               Cell::significant(fitted.back(), 3)});
    }
}

double CountRatios::error() const {
    double squares = 0;
    for (const Fit& fit : fits) {
        for (const Point& point : fit.points) squares += std::pow(point.y - point.x, 2);
    }
    return std::sqrt(squares / static_cast<double>(fits[0].points.size() + fits[1].points.size()));
}

Table CountRatios::fitTable() const {
    Table table{{"Word", "Context", "True", "Fitted"}};
    for (size_t side = 0; side < 2; ++side) {
        for (size_t i = 0; const Point& point : fits.at(side).points)
            table.rows.push_back(
                {words.at(side), fits.at(side).contexts[i++], Cell::real(point.x, 4), Cell::real(point.y, 4)});
    }
    return table;
}

Signature CountRatios::signature() {
    return {"ratios",
            "Show GloVe's ratios of co-occurrence probabilities for two words, and how well it fits their counts.",
            {CountFit::capability},
            {runArgument(), {"WORD", "The two words, and then any probe words.", false, true}},
            {},
            {switchOption("cells", "Also list every true and fitted log count.")}};
}

CountRatios::CountRatios(QueryContext& context)
    : CountRatios{context.trainingText()->text, *context.modelWithState<WordVectors>(),
                  *context.modelWithState<CountFit>(), join(context.request.arguments, ", ")} {}

Report CountRatios::report(QueryContext& context) const {
    const Table keyed{{"word", "first", "second", "ratio", "fitted"}, ratios.rows};
    Report out{{{"words", words}, {"ratios", keyed.toJson()}, {"error", error()}},
               fmt::format("{}Over these two words' counts, a fitted logarithm is typically off by {:.2f}.\n",
                           ratios.toText(), error())};
    for (Json& row : out.json["ratios"]) {
        if (!row["ratio"].is_number()) row["ratio"] = nullptr;
    }
    if (context.options.flag("cells")) out.add("cells", fitTable());
    return out;
}

}  // namespace lexiscope
