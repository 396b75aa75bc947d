#include "core/eval/perplexity.h"

#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Adds log probabilities. One zero makes the text impossible, even if another probability is undefined.
double addLogs(double total, double term) {
    return std::isinf(total) || std::isinf(term) ? -INFINITY : total + term;
}

Perplexity summarise(const Lexicon& lexicon, bool normalised, const LmText& text,
                     const std::vector<double>& probabilities, std::span<const std::string> written, size_t given = 0) {
    given = std::max<size_t>(given, lexicon.readsNoBos() && !text.tokens.empty() ? 1 : 0);
    auto nextUnknown = std::ranges::lower_bound(text.unknownAt, given);
    Perplexity result{.tokens = text.tokens.size() - given,
                      .oov = static_cast<size_t>(text.unknownAt.end() - nextUnknown),
                      .bytes = lexicon.bytesOf(text),
                      .normalised = normalised};
    for (size_t i = 0; i < given && result.bytes > 0; ++i) result.bytes -= lexicon.spelling(text.tokens[i]).size();
    for (size_t i = given; i < text.tokens.size(); ++i) {
        const double log10 = std::log10(probabilities[i]);
        const bool oov = nextUnknown != text.unknownAt.end() && *nextUnknown == i;
        nextUnknown += oov ? 1 : 0;
        result.unknown += oov || text.tokens[i] == lexicon.unknown() ? 1 : 0;
        if (!std::isfinite(log10) && result.problem.empty()) {
            const auto name = [&](size_t position) {
                return inQuotes(written.empty() ? lexicon.name(text.tokens[position]) : written[position]);
            };
            result.problem = fmt::format(
                "{} {} has {}.", name(i),
                text.sentenceBefore(i).empty() ? "at the start of a sentence" : "after " + name(i - 1),
                std::isnan(log10) ? "an unseen history, so its probability is undefined" : "probability zero");
        }
        result.log10 = addLogs(result.log10, log10);
        if (!oov) result.log10OfKnown = addLogs(result.log10OfKnown, log10);
    }
    return result;
}

}  // namespace

double Perplexity::value() const {
    return normalised ? std::pow(10, -log10 / static_cast<double>(tokens)) : NAN;
}

double Perplexity::withoutOov() const {
    if (pseudo) return value();  // Pseudo-perplexity never scores unknown tokens.
    return normalised ? std::pow(10, -log10OfKnown / static_cast<double>(tokens - oov)) : NAN;
}

double Perplexity::bitsPerByte() const {
    return normalised && bytes > 0 ? -log10 * std::log2(10) / static_cast<double>(bytes) : NAN;
}

std::map<std::string, double> Perplexity::metrics() const {
    std::map<std::string, double> result{{"unknown_rate", unknownRate()}};
    if (normalised) result[pseudo ? "pseudo_perplexity" : "perplexity"] = value();
    if (normalised && bytes > 0) result["bits_per_byte"] = bitsPerByte();
    return result;
}

Json Perplexity::json() const {
    Json result{{"perplexity", value()},
                {"kind", !normalised ? "none"
                         : pseudo    ? "pseudo"
                                     : "causal"},
                {"tokens", tokens},
                {"oov", oov},
                {"log10", log10},
                {"perplexity_without_oov", withoutOov()},
                {"unknown_rate", unknownRate()},
                {"bits_per_byte", bitsPerByte()},
                {"problem", problem}};
    if (accuracy) result["accuracy"] = *accuracy;
    return result;
}

Table Perplexity::table() const {
    const auto cell = [this](double perplexity) {
        return normalised ? Cell::real(perplexity, 4) : Cell::figure("none");
    };
    Table result{{"Perplexity", "Without unknown words", "log10", "Tokens", "New words", "As <unk>"},
                 {{cell(value()), cell(withoutOov()), Cell::real(log10, 4), Cell::integer(tokens), Cell::integer(oov),
                   Cell::figure(formatPercent(unknownRate()))}}};
    if (pseudo) {
        result.columns[0] = "Pseudo-perplexity";
        result.eraseColumn("Without unknown words");
    }
    if (accuracy) {
        result.columns.emplace_back("Top-1 accuracy");
        result.rows[0].push_back(Cell::figure(formatPercent(accuracy)));
    }
    if (normalised && bytes > 0) {
        result.columns.emplace_back("Bits per byte");
        result.rows[0].push_back(Cell::real(bitsPerByte(), 4));
    }
    return result;
}

Perplexity measurePerplexity(const CausalLm& model, const LmText& text, const Progress& progress) {
    if (text.tokens.empty()) throw Error("The text has no tokens to score.");
    return summarise(model.lexicon(), model.isNormalised(), text, model.probabilities(text, progress), {});
}

Perplexity perplexityAfter(const CausalLm& model, std::string_view prompt, std::string_view whole) {
    const Lexicon& lexicon = model.lexicon();
    const LmText text = lexicon.encode(whole, !whole.ends_with('\n'));
    // A token that the prompt only begins counts as added.
    const size_t shared =
        std::ranges::mismatch(text.tokens, lexicon.encode(prompt, true).tokens).in1 - text.tokens.begin();
    return summarise(lexicon, model.isNormalised(), text, model.probabilities(text, {}), {}, shared);
}

TwoWayPerplexity::TwoWayPerplexity(const TwoWayLm& model, const TokenizedText& text, const Progress& progress) {
    const LmText encoded = model.lexicon().encode(text);
    if (encoded.tokens.empty()) throw Error("The text has no tokens to score.");
    probabilities = model.probabilities(text, progress);
    for (size_t way = 0; way < 2; ++way)
        directions.at(way) = summarise(model.lexicon(), true, encoded, probabilities.at(way), {});
}

std::map<std::string, double> TwoWayPerplexity::metrics() const {
    return {{"perplexity", value()},
            {"forward_perplexity", directions[0].value()},
            {"backward_perplexity", directions[1].value()},
            {"unknown_rate", directions[0].unknownRate()}};
}

Json TwoWayPerplexity::json() const {
    Perplexity mean = directions[0];
    mean.log10 = (mean.log10 + directions[1].log10) / 2;
    mean.log10OfKnown = (mean.log10OfKnown + directions[1].log10OfKnown) / 2;
    Json result = mean.json();
    result["kind"] = "two-way";
    for (size_t way = 0; way < 2; ++way) result[TwoWayLm::directionNames.at(way)] = directions.at(way).value();
    return result;
}

Table TwoWayPerplexity::table() const {
    Table result = directions[0].table();
    result.rows.push_back(directions[1].table().rows[0]);
    result.columns.insert(result.columns.begin(), "Direction");
    for (size_t way = 0; way < 2; ++way)
        result.rows[way].insert(result.rows[way].begin(), TwoWayLm::directionNames.at(way));
    return result;
}

ScoredText::ScoredText(const CausalLm& model, std::string_view typed, bool open) {
    text = model.lexicon().encode(typed, open, &written);
    probabilities = model.probabilities(text, {});
    total = summarise(model.lexicon(), model.isNormalised(), text, probabilities, written);
    if (total.tokens < written.size())
        notice = "This model reads nothing before a text, so the first token is not scored.";
}

Table ScoredText::table() const {
    Table result{{"Token", total.normalised ? "Probability" : "Score", "log10", "Bits"}};
    for (size_t i = 0; i < written.size(); ++i) {
        if (i + total.tokens < written.size()) {
            result.rows.push_back({written[i], Cell::figure("given"), Cell::figure(""), Cell::figure("")});
            continue;
        }
        result.rows.push_back({written[i] + (isUnknown(i) ? " (unknown)" : ""), Cell::significant(probabilities[i], 4),
                               Cell::real(std::log10(probabilities[i]), 4),
                               Cell::real(0 - std::log2(probabilities[i]), 2)});
    }
    return result;
}

}  // namespace lexiscope
