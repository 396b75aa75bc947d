// CountedModel::explain(), which shows term by term how a probability is computed.

#include <cmath>

#include "core/base/strings.h"
#include "core/models/ngram/counted_model.h"

namespace lexiscope::ngram {

std::string CountedModel::kneserNeyVariant() const {
    if (discounts_.front().origin == Discounts::Origin::Given)
        return fmt::format("Interpolated Kneser-Ney with one discount of {:g}", discounts_.front().amounts[1]);
    const auto fixed = std::ranges::count(discounts_, Discounts::Origin::Fallback, &Discounts::origin);
    return fixed == 0 ? "Modified Kneser-Ney with estimated discounts"
           : fixed == std::ssize(discounts_)
               ? "Modified Kneser-Ney with discounts of 0.5, 1 and 1.5"
               : "Modified Kneser-Ney with discounts of 0.5, 1 and 1.5 where none can be estimated";
}

std::string CountedModel::formula() const {
    if (order() == 0) return "Uniform: 1 / V";
    switch (smoothing_) {
        case Smoothing::Mle: return "Maximum likelihood: count / total";
        case Smoothing::AddAlpha: return fmt::format("Add-α with α = {:.3g}: (count + α) / (total + αV)", alpha_);
        case Smoothing::StupidBackoff:
            return "Stupid backoff: count / total at the longest n-gram seen, × 0.4 for each step down. These scores "
                   "do not sum to 1";
        case Smoothing::Interpolation: return "Interpolation: the sum of weight × count / total";
        default:
            return kneserNeyVariant() +
                   ": the sum of weight × (count − discount) / total. Below the top order, the count is of "
                   "different preceding words";
    }
}

void CountedModel::writeEquation(Arithmetic& arithmetic, History history, WordId word) const {
    const auto real = [](double value) { return Cell::significant(value, 3).text; };
    const std::string whole = real(probability(history, word));
    const std::string symbols = withCommas(lexicon().size());
    const std::string vocabulary = " · V is " + lexicon().describe();
    if (order() == 0) {
        arithmetic.equation = {"uniform", {symbols, whole}};
        arithmetic.legend = "The uniform distribution" + vocabulary;
        return;
    }
    Step part = step(history, word);
    double penalty = 1;
    while (history.size() > shortestUsed(history) &&
           (smoothing_ == Smoothing::StupidBackoff ? part.count == 0 : part.total == 0)) {
        penalty *= part.backoff;
        history = history.subspan(1);
        part = step(history, word);
    }
    const std::string count = withCommas(part.count);
    const std::string total = withCommas(std::llround(part.total));
    const std::string shorter = real(history.empty() ? base() : probability(history.subspan(1), word));
    const auto write = [&](Equation equation, const std::string& method, const std::string& more = {}) {
        arithmetic.equation = std::move(equation);
        arithmetic.legend = fmt::format("{} · h is {}{}", method,
                                        history.empty() ? "empty" : inQuotes(spell(lexicon(), history)), more);
    };
    const std::string lower = history.empty() ? " · P(w | h′) is 1 / V" : ", and h′ drops its first word";
    switch (smoothing_) {
        case Smoothing::Mle:
            return write({"maximum-likelihood", {count, total, whole}}, "Maximum likelihood",
                         part.total == 0 ? ", which never occurred" : " · C is a count");
        case Smoothing::AddAlpha:
            if (alpha_ == 1) return write({"add-one", {count, total, symbols, whole}}, "Add-one smoothing", vocabulary);
            return write({"add-alpha", {count, real(alpha_), total, real(alpha_), symbols, whole}}, "Add-α smoothing",
                         vocabulary);
        case Smoothing::StupidBackoff:
            return write({"stupid-backoff", {real(penalty), count, total, whole}}, "Stupid backoff",
                         " · its scores do not sum to 1");
        case Smoothing::Interpolation:
            return write({"interpolation", {real(1 - part.backoff), count, total, real(part.backoff), shorter, whole}},
                         "Interpolation", lower);
        default:
            return write({"kneser-ney",
                          {count, real(discounts_[history.size()].of(part.count > 0 ? part.count : 1)), total,
                           real(part.backoff), shorter, whole}},
                         "Kneser-Ney",
                         lower + " · λ is the share that discounting frees · below the top order, C counts contexts");
    }
}

NgramLm::Arithmetic CountedModel::explain(std::span<const WordId> history, WordId word) const {
    const std::vector<WordId> used = usedHistory(lexicon(), order(), history);
    const bool kneserNey = smoothing_ == Smoothing::KneserNey;
    Arithmetic result{fmt::format("{}. V is {}.", formula(), lexicon().describe()),
                      {{"N-gram", "Seen", "Count", "Total", "Discount", "Weight", "Share"}}};
    if (word >= lexicon().size())
        return {"The vocabulary is closed and lacks this word, so its probability is 0.", {result.steps.columns}};

    const auto small = [](double value) { return Cell::significant(value, 3); };
    const double whole = probability(used, word);
    writeEquation(result, used, word);
    std::vector<WordId> ngram = used;
    ngram.push_back(word);
    const auto seen = trie().find(ngram);
    result.count = seen ? trie().values<uint32_t>(ngram.size(), "counts")[*seen] : 0;
    if (order() > 0 && (smoothing_ == Smoothing::Mle || (smoothing_ == Smoothing::AddAlpha && alpha_ == 1))) {
        const Step top = step(used, word);
        const size_t added = smoothing_ == Smoothing::Mle ? 0 : 1;
        result.fraction = {
            "fraction",
            {withCommas(top.count + added), withCommas(std::llround(top.total) + added * lexicon().size())}};
    }
    double reaching = 1;  // the probability mass that the higher orders leave for this one
    for (size_t length = used.size() + 1; length-- > shortestUsed(used) && reaching > 0;) {
        std::vector<WordId> words(used.end() - static_cast<ptrdiff_t>(length), used.end());
        const Step part = step(words, word);
        words.push_back(word);
        const auto node = trie().find(words);
        const double weight = smoothing_ == Smoothing::Interpolation ? reaching * (1 - part.backoff) : reaching;
        result.steps.rows.push_back(
            {spell(lexicon(), words), Cell::integer(node ? trie().values<uint32_t>(length + 1, "counts")[*node] : 0),
             Cell::integer(part.count), Cell::integer(std::llround(part.total)),
             small(discounts_[length].of(part.count)), small(weight), small(reaching * part.own)});
        if (smoothing_ == Smoothing::AddAlpha) {
            result.formula += fmt::format(" Here ({} + {:.3g}) / ({} + {:.3g} × {}).", part.count, alpha_, part.total,
                                          alpha_, lexicon().size());
        }
        reaching *= part.backoff;
    }
    if (std::isnan(whole)) result.formula += " This history never occurred, so the probability is 0 / 0: undefined.";
    if (reaching * base() > 0 && !std::isnan(whole)) {
        // Add-α has no Weight column, so its label spells out the whole term.
        result.steps.rows.push_back(
            {smoothing_ == Smoothing::AddAlpha ? "any word: α / (total + αV)" : "any word: 1 / V", "", "", "", "",
             small(reaching), small(reaching * base())});
    }
    result.steps.rows.push_back({isNormalised() ? "probability" : "score", "", "", "", "", "", small(whole)});
    if (!kneserNey) {
        result.steps.eraseColumn("Seen");
        result.steps.eraseColumn("Discount");
    }
    if (smoothing_ == Smoothing::Mle || smoothing_ == Smoothing::AddAlpha) result.steps.eraseColumn("Weight");
    return result;
}

}  // namespace lexiscope::ngram
