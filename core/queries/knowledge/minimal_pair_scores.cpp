#include "core/queries/knowledge/minimal_pair_scores.h"

#include <cmath>

#include "core/api/causal_lm.h"
#include "core/api/masked_lm.h"
#include "core/api/two_way_lm.h"
#include "core/runs/downloads.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

struct SentenceScore {
    double bits = 0;  ///< log₂ of the probability.
    bool hasUnknown = false;
    std::vector<WordId> tokens;
};

/// A probability is undefined for a first token that is not scored, and after a history of probability zero.
double bitsOfAll(const std::vector<double>& probabilities) {
    double sum = 0;
    for (const double probability : probabilities) sum += std::isnan(probability) ? 0 : std::log2(probability);
    return sum;
}

SentenceScore unscored(const Lexicon& lexicon, const LmText& text) {
    const bool unknown = !text.unknownAt.empty() ||
                         std::ranges::any_of(text.tokens, [&](WordId token) { return token == lexicon.unknown(); });
    return {0, unknown, {text.tokens.begin(), text.tokens.end()}};
}

SentenceScore pseudoLikelihoodOf(const MaskedLm& model, const std::string& sentence) {
    const Encoding encoding = model.tokenizer().read(sentence, {}, model.limit());
    if (encoding.cut > 0)
        throw Error("{} is longer than the {} that this model reads.", inQuotes(sentence),
                    countOf(model.limit(), "token"));
    SentenceScore score{
        0, std::ranges::count(encoding.tokens, model.tokenizer().rules().unknown, &Encoding::Token::name) > 0,
        encoding.each(&Encoding::Token::id)};
    for (const MaskedLm::MaskedPrediction& each : model.predictEachMasked(encoding, {}))
        score.bits += std::log2(each.probability);
    return score;
}

SentenceScore bothDirectionsOf(const TwoWayLm& model, const std::string& sentence) {
    const TokenizedText words = tokenize(sentence, model.lexicon().textSettings());
    if (words.tokens.empty()) throw Error("{} has no tokens.", inQuotes(sentence));
    SentenceScore score = unscored(model.lexicon(), model.lexicon().encode(words));
    for (const std::vector<double>& direction : model.probabilities(words, {})) score.bits += bitsOfAll(direction) / 2;
    return score;
}

std::vector<SentenceScore> scoreSentences(QueryContext& context, const Words& sentences) {
    std::vector<SentenceScore> scores;
    const auto model = context.model<Model>();
    const auto masked = std::dynamic_pointer_cast<const MaskedLm>(model);
    const auto twoWay = std::dynamic_pointer_cast<const TwoWayLm>(model);
    if (masked && masked->isDemonstration()) throw Error("{}", demonstrationNotice);
    for (size_t i = 0; (masked || twoWay) && i < sentences.size(); ++i) {
        context.progress.step("Scoring", static_cast<double>(i) / static_cast<double>(sentences.size()));
        scores.push_back(masked ? pseudoLikelihoodOf(*masked, sentences[i]) : bothDirectionsOf(*twoWay, sentences[i]));
    }
    if (masked || twoWay) return scores;
    const auto causal = std::dynamic_pointer_cast<const CausalLm>(model);
    if (!hasCapability(context.run(), CausalLm::capability))
        throw Error("{} is not a language model, so it cannot judge sentences.", inQuotes(context.run().name));
    std::vector<LmText> texts;
    for (const std::string& sentence : sentences)
        scores.push_back(unscored(causal->lexicon(), texts.emplace_back(causal->lexicon().encode(sentence, false))));
    const std::vector<std::vector<double>> probabilities = causal->probabilitiesOfEach(texts, context.progress);
    for (size_t i = 0; i < scores.size(); ++i) scores[i].bits = bitsOfAll(probabilities[i]);
    return scores;
}

/// Sentences that the model reads alike tie, as do two of probability zero and two sums that differ by rounding alone.
double marginBetween(const SentenceScore& good, const SentenceScore& bad) {
    const bool tied = good.tokens == bad.tokens || good.bits == bad.bits || std::abs(good.bits - bad.bits) < 1e-9;
    return tied ? 0 : good.bits - bad.bits;
}

}  // namespace

Declaration minimalPairOptions() {
    return {textOption("minimal-pairs",
                       "Pairs of a grammatical and an ungrammatical sentence: BLiMP's files, a table of two columns, "
                       "or builtin:grammar."),
            countOption("pairs", 0, "Use only this many minimal pairs of each paradigm, from its start; 0 uses all.")};
}

Words availableMinimalPairs(const Path& workspace) {
    Words sources{builtinMinimalPairs().source};
    std::error_code noneDownloaded;
    for (const auto& entry : std::filesystem::directory_iterator(minimalPairFolder(workspace), noneDownloaded))
        sources.push_back(entry.path().string());
    return sources;
}

MinimalPairScores::MinimalPairScores(QueryContext& context) {
    const std::string source = context.options.text("minimal-pairs");
    const bool builtin = source == builtinMinimalPairs().source;
    if (!builtin && source.starts_with(builtinPrefix))
        throw Error("There are no built-in pairs {}. There is {}.", inQuotes(source), builtinMinimalPairs().source);
    std::vector<MinimalPair> pairs = readMinimalPairs(
        builtin ? readCorpus(builtinMinimalPairs().path())
                : readTaskSource(context.cache.workspace(), source, context.options.text("encoding"), context.progress),
        warnings);
    std::map<std::string, size_t> taken;
    Words sentences;
    for (MinimalPair& pair : pairs) {
        if (const size_t most = context.options.count("pairs"); most > 0 && ++taken[pair.paradigm] > most) continue;
        sentences.insert(sentences.end(), {pair.good, pair.bad});
        judged.push_back({std::move(pair)});
    }
    const std::vector<SentenceScore> scores = scoreSentences(context, sentences);
    std::map<std::string, Tally> byPhenomenon;
    for (size_t i = 0; i < judged.size(); ++i) {
        Judged& each = judged[i];
        each.margin = marginBetween(scores[2 * i], scores[2 * i + 1]);
        each.hasUnknown = scores[2 * i].hasUnknown || scores[2 * i + 1].hasUnknown;
        for (Tally* tally : {&total, &byPhenomenon[each.pair.phenomenon]}) {
            ++tally->pairs;
            tally->right += each.margin > 0 ? 1 : 0;
            tally->ties += each.margin == 0 ? 1 : 0;
            tally->withUnknown += each.hasUnknown ? 1 : 0;
        }
    }
    for (const auto& [name, tally] : byPhenomenon) {
        if (!name.empty()) groups.emplace_back(tally).name = name;
    }
}

Json MinimalPairScores::Tally::json() const {
    return {{"accuracy", accuracy()}, {"low", interval().low},       {"high", interval().high},        {"pairs", pairs},
            {"ties", ties},           {"with_unknown", withUnknown}, {"unknown_share", unknownShare()}};
}

Table MinimalPairScores::table() const {
    Table result{{"Phenomenon", "Accuracy", "95% interval", "Pairs", "Ties", "With unknown words"}};
    const auto add = [&](const Tally& tally) {
        result.rows.push_back({tally.name, Cell::figure(formatPercent(tally.accuracy())),
                               formatPercent(tally.interval().low) + " to " + formatPercent(tally.interval().high),
                               Cell::integer(tally.pairs), Cell::integer(tally.ties),
                               Cell::figure(formatPercent(tally.unknownShare()))});
    };
    add(total);
    std::ranges::for_each(groups, add);
    return result;
}

Table MinimalPairScores::failures(const std::string& phenomenon) const {
    std::vector<const Judged*> wrong;
    for (const Judged& each : judged) {
        if (each.margin <= 0 && (phenomenon.empty() || each.pair.phenomenon == phenomenon)) wrong.push_back(&each);
    }
    std::ranges::stable_sort(wrong, {}, &Judged::margin);
    Table result{{"Grammatical", "Ungrammatical", "Bits", "Phenomenon"}};
    for (const Judged* each : wrong)
        result.rows.push_back({each->pair.good, each->pair.bad, Cell::real(each->margin, 2), each->pair.phenomenon});
    return result;
}

Report MinimalPairScores::report() const {
    Report out{total.json(), table().toText() + "A tie counts as half right, and chance is 50%.\n", warnings};
    Json& list = out.json["groups"] = Json::array();
    for (const Tally& group : groups) list.emplace_back(Json{{"name", group.name}}).update(group.json());
    return out;
}

}  // namespace lexiscope
