#include "core/models/ngram/counted_model.h"

#include <cmath>

#include "core/base/threads.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope::ngram {
namespace {

constexpr double stupidFactor = 0.4;

Smoothing smoothingNamed(const std::string& name) {
    if (name.starts_with("add-")) return Smoothing::AddAlpha;
    if (name == "mle") return Smoothing::Mle;
    if (name == "stupid-backoff") return Smoothing::StupidBackoff;
    return name == "interpolation" ? Smoothing::Interpolation : Smoothing::KneserNey;
}

}  // namespace

Discounts Discounts::estimate(std::span<const uint32_t> adjusted) {
    std::array<double, 6> countsOfCounts{};  // the number of n-grams with each count
    for (const uint32_t count : adjusted) ++countsOfCounts[std::min(count, 5U)];
    if (countsOfCounts[1] == 0 || countsOfCounts[2] == 0 || countsOfCounts[3] == 0) return {};
    const double y = countsOfCounts[1] / (countsOfCounts[1] + 2 * countsOfCounts[2]);
    Discounts result{.origin = Origin::Estimated};
    for (int k = 1; k <= 3; ++k) {
        result.amounts[k] = k - (k + 1) * y * countsOfCounts[k + 1] / countsOfCounts[k];
        if (result.amounts[k] < 0 || result.amounts[k] > k) return {};
    }
    return result;
}

bool Discounts::isDegenerate(bool fromLittleText) const {
    for (int k = 1; k <= 3 && origin == Origin::Estimated; ++k) {
        // At either bound, a count would be left undiscounted or be discounted to zero.
        if (amounts[k] <= 0 || amounts[k] >= k) return true;
        // On a few sentences, sampling noise can also discount a count to below the next smaller count.
        if (fromLittleText && amounts[k] >= amounts[k - 1] + 1) return true;
    }
    return false;
}

CountedModel::CountedModel(const Tensors& weights, const Settings& settings)
    : TableModel(loadLexicon(weights, settings), weights, settings.count("order")),
      smoothing_(smoothingNamed(settings.text("smoothing"))),
      alpha_(settings.text("smoothing") == "add-one" ? 1 : settings.real("alpha")),
      lambdas_(order(), 0.5F) {
    if (weights.contains("lambdas")) {
        const auto stored = tensorNamed(weights, "lambdas", 1).values<float>();
        std::ranges::copy(stored.first(std::min(stored.size(), order())), lambdas_.begin());
    }
    const bool kneserNey = smoothing_ == Smoothing::KneserNey;
    const double single = kneserNey ? settings.real("discount") : 0;
    const auto fixedOrders = weights.contains("fixed_orders")
                                 ? tensorNamed(weights, "fixed_orders", 1).values<uint32_t>()
                                 : std::span<const uint32_t>();
    auto sums = std::make_shared<std::vector<std::vector<Sums>>>(order());
    for (size_t length = 0; length < order(); ++length) {
        const auto counts = counts_.emplace_back(
            trie().values<uint32_t>(length + 1, kneserNey && length + 1 < order() ? "adjusted" : "counts"));
        const Discounts discounts = discounts_.emplace_back(
            !kneserNey || single > 0 ? Discounts{{0, single, single, single}, Discounts::Origin::Given}
            : std::ranges::count(fixedOrders, length + 1) > 0 ? Discounts{}
                                                              : Discounts::estimate(counts));
        std::vector<Sums>& own = (*sums)[length];
        own.resize(trie().size(length));
        for (Node history = 0; history < own.size(); ++history) {
            const auto [begin, end] = trie().continuations(length, history);
            double discounted = 0;
            for (Node node = begin; node < end; ++node) {
                own[history].total += counts[node];
                discounted += discounts.of(counts[node]);
            }
            own[history].discounted = static_cast<float>(discounted);
        }
    }
    sums_ = std::move(sums);
}

CountedModel::Step CountedModel::step(History history, WordId word) const {
    const auto node = trie().find(history);
    return step(history.size(), node, node ? trie().extend(history.size(), *node, word) : std::nullopt);
}

CountedModel::Step CountedModel::step(size_t length, std::optional<Node> history, std::optional<Node> whole) const {
    const Sums sums = history ? (*sums_)[length][*history] : Sums{0, 0};
    const uint32_t count = whole ? counts_[length][*whole] : 0;
    const double total = sums.total;
    if (total == 0) {
        return {0, 0, smoothing_ == Smoothing::Mle ? NAN : 0.0,
                smoothing_ == Smoothing::StupidBackoff ? stupidFactor : 1};
    }
    const double added = alpha_ * static_cast<double>(lexicon().size());
    switch (smoothing_) {
        case Smoothing::Mle: return {count, total, count / total, 0};
        case Smoothing::AddAlpha: return {count, total, count / (total + added), added / (total + added)};
        case Smoothing::StupidBackoff: return {count, total, count / total, count > 0 ? 0 : stupidFactor};
        case Smoothing::Interpolation:
            return {count, total, lambdas_[length] * (count / total), 1.0 - lambdas_[length]};
        default: return {count, total, (count - discounts_[length].of(count)) / total, sums.discounted / total};
    }
}

size_t CountedModel::shortestUsed(History history) const {
    if (order() == 0) return 1;
    return smoothing_ == Smoothing::Mle || smoothing_ == Smoothing::AddAlpha ? history.size() : 0;
}

double CountedModel::base() const {
    return smoothing_ == Smoothing::StupidBackoff && order() > 0 ? 0 : 1 / static_cast<double>(lexicon().size());
}

double CountedModel::probability(History history, WordId word) const {
    double result = base();
    for (size_t length = shortestUsed(history); length <= history.size(); ++length) {
        const Step part = step(history.last(length), word);
        result = part.own + part.backoff * result;
    }
    return result;
}

std::vector<float> CountedModel::fitLambdas(const LmText& text) const {
    // Each order's maximum-likelihood estimate for each token, or -1 where the history is unseen: (tokens, order).
    std::vector<double> estimates(text.tokens.size() * order(), -1);
    for (size_t i = 0; i < text.tokens.size(); ++i) {
        const std::vector<WordId> history = usedHistory(lexicon(), order(), text.sentenceBefore(i));
        for (size_t length = 0; length < order() && length <= history.size() && text.tokens[i] < lexicon().size();
             ++length) {
            const Step part = step(History(history).last(length), text.tokens[i]);
            if (part.total > 0) estimates[i * order() + length] = part.count / part.total;
        }
    }
    std::vector<double> lambdas(order(), 0.5);
    std::vector<double> upTo(order() + 1, base());
    for (double change = 1, rounds = 0; change > 1e-5 && rounds < 500; ++rounds) {
        // One EM iteration: of the tokens that reach an order, λ becomes the expected fraction that it generates.
        std::vector<double> explained(order());
        std::vector<double> reached(order());
        for (size_t i = 0; i < text.tokens.size(); ++i) {
            const double* own = estimates.data() + i * order();
            for (size_t n = 0; n < order(); ++n)
                upTo[n + 1] = own[n] < 0 ? upTo[n] : lambdas[n] * own[n] + (1 - lambdas[n]) * upTo[n];
            double weight = 1 / upTo.back();
            for (size_t n = order(); n-- > 0;) {
                if (own[n] < 0) continue;
                reached[n] += weight * upTo[n + 1];
                explained[n] += weight * lambdas[n] * own[n];
                weight *= 1 - lambdas[n];
            }
        }
        change = 0;
        for (size_t n = 0; n < order(); ++n) {
            // λ stays below 1, or an n-gram unseen in training would have probability 0.
            const double fitted = reached[n] > 0 ? std::min(explained[n] / reached[n], 1 - 1e-6) : lambdas[n];
            change = std::max(change, std::abs(fitted - std::exchange(lambdas[n], fitted)));
        }
    }
    return {lambdas.begin(), lambdas.end()};
}

std::shared_ptr<const NgramLm> CountedModel::withAlpha(double alpha) const {
    if (smoothing_ != Smoothing::AddAlpha) return nullptr;
    auto changed = std::make_shared<CountedModel>(*this);
    changed->alpha_ = alpha;
    return changed;
}

Arpa CountedModel::toArpa() const {
    if (smoothing_ == Smoothing::Mle || smoothing_ == Smoothing::StupidBackoff) {
        throw Error(
            "ARPA cannot hold what this smoothing does after an unseen history. Export a Kneser-Ney, interpolated or "
            "add-α run.");
    }
    if (!lexicon().hasBos()) throw Error("ARPA needs <s> and </s>. Export a run with --marks both.");
    Arpa arpa = arpaSkeleton();
    // For each n-gram of the previous length: its probability, and the node of the n-gram without its first word.
    std::vector<double> shorter{base()};
    std::vector<Node> suffixes{0};
    for (size_t length = 0; length < arpa.sections.size(); ++length) {
        std::vector<double> own(trie().size(length + 1));
        std::vector<Node> ownSuffixes(own.size());
        parallelFor(trie().size(length), 1024, [&](size_t begin, size_t end) {
            for (Node history = begin; history < end; ++history) {
                // Add-α uses only the full history, so shorter ones must back off straight to the uniform distribution.
                const bool opening =
                    length > 0 && arpa.sections[length - 1].words[history * length] == lexicon().start();
                const bool used =
                    length < order() && (smoothing_ != Smoothing::AddAlpha || length + 1 == order() || opening);
                if (used && length > 0)
                    arpa.sections[length - 1].backOffs[history] =
                        static_cast<float>(std::log10(step(length, history, {}).backoff));
                const Trie::Range range = trie().continuations(length, history);
                Node node = range.begin;
                for (const WordId word : trie().words(length + 1, range)) {
                    if (length > 0) ownSuffixes[node] = trie().extend(length - 1, suffixes[history], word).value_or(0);
                    const Step part = used ? step(length, history, node) : Step();
                    own[node] = part.own + part.backoff * shorter[ownSuffixes[node]];
                    if (word != lexicon().start())
                        arpa.sections[length].log10s[node] = static_cast<float>(std::log10(own[node]));
                    ++node;
                }
            }
        });
        shorter = std::move(own);
        suffixes = std::move(ownSuffixes);
    }
    return arpa;
}

}  // namespace lexiscope::ngram
