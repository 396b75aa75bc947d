#include "core/models/recurrent/translator/beam_search.h"

#include <algorithm>

namespace lexiscope::neural {
namespace {

struct Extension {
    double logProbability;
    uint32_t row;
    uint32_t token;
};

/// The beam for one source sentence. Each finished hypothesis reduces its width by one.
struct Beam {
    size_t width;
    size_t longest;
    std::vector<Hypothesis> open{1};
    std::optional<Hypothesis> best;

    /// Returns the `width` best one-token extensions. Row `first` + i of the logits belongs to open hypothesis i.
    std::vector<Extension> bestExtensions(const nn::Value& logits, size_t first) const {
        std::vector<Extension> kept;
        for (uint32_t row = first; row < first + open.size(); ++row) {
            const Hypothesis& from = open[row - first];
            Vector powers(logits.row(row), logits.row(row + 1));
            const auto [shift, sum] = kernels::exponentiate(powers.data(), 1, powers.size());
            const double offset = from.logProbability - shift - std::log(sum);
            const float* scores = logits.row(row);
            for (uint32_t token = 0; token < powers.size(); ++token) {
                const double total = offset + scores[token];
                if (kept.size() == width && total <= kept.back().logProbability) continue;
                if (token == Sentences::end ? from.tokens.empty() : from.tokens.size() >= longest) continue;
                kept.insert(std::ranges::upper_bound(kept, total, std::greater(), &Extension::logProbability),
                            {total, row, token});
                kept.resize(std::min(kept.size(), width));
            }
        }
        return kept;
    }

    void finish(Hypothesis done) {
        const auto lengthNormalised = [](const Hypothesis& each) {
            return each.logProbability / static_cast<double>(each.tokens.size());
        };
        if (!best || lengthNormalised(done) > lengthNormalised(*best)) best = std::move(done);
        --width;
    }
};

/// Reorders an LSTM's hidden and cell states so that row i continues from the old row `parents[i]`.
Vector reorderedState(const Vector& state, size_t width, const nn::Indices& parents) {
    Vector result;
    for (const size_t half : {size_t{0}, state.size() / 2}) {
        for (const uint32_t parent : parents)
            std::copy_n(&state[half + parent * width], width, std::back_inserter(result));
    }
    return result;
}

}  // namespace

std::vector<Hypothesis> beamSearch(const TranslatorNetwork& network, nn::Tape& tape, const Sentences& texts,
                                   size_t width, const std::vector<size_t>& ablatedLayers) {
    const TranslatorNetwork::Source source = network.sourceOf(tape, texts);
    std::vector<Beam> beams;
    for (size_t first = 0; const size_t end : texts.sequences)
        beams.push_back({width, 2 * (end - std::exchange(first, end) - 1) + 10});
    nn::Indices focus;
    tape.observe("q", [&](const nn::Value&) { focus.clear(); });
    tape.observe("pattern", [&](const nn::Value& weights) {
        for (size_t row = 0; row < weights.rows(); ++row)  // The last key is </s>, which must not be copied.
            focus.push_back(std::max_element(weights.row(row), weights.row(row + 1) - 1) - weights.row(row));
    });
    std::vector<Vector> states(network.layers());
    for (bool going = true; going;) {
        Sentences read;
        for (const Beam& beam : beams) {
            for (const Hypothesis& each : beam.open)
                read.tokens.push_back(each.tokens.empty() ? Sentences::end : each.tokens.back());
            read.sequences.push_back(read.tokens.size());
        }
        const nn::Value top = network.decode(
            source, read,
            [&](size_t layer, const nn::Lstm& lstm, const nn::Value& x) {
                return lstm(x, nn::BatchSizes{x.rows()}, states[layer]);
            },
            ablatedLayers);
        const nn::Value logits = linear(top, network.classes(tape).weights, network.classes(tape).bias);
        nn::Indices parents;
        for (size_t first = 0; Beam & beam : beams) {
            std::vector<Hypothesis> longer;
            for (const auto& [logProbability, row, token] : beam.bestExtensions(logits, first)) {
                Hypothesis next = beam.open[row - first];
                next.tokens.push_back(token);
                next.focus.push_back(focus[row]);
                next.logProbability = logProbability;
                if (token != Sentences::end) parents.push_back(row);
                token != Sentences::end ? longer.push_back(std::move(next)) : beam.finish(std::move(next));
            }
            first += std::exchange(beam.open, std::move(longer)).size();
        }
        for (Vector& state : states) state = reorderedState(state, network.width(), parents);
        going = !parents.empty();
    }
    tape.hooks.clear();
    std::vector<Hypothesis> result(beams.size());
    std::ranges::transform(beams, result.begin(), [](const Beam& beam) {
        return beam.best.value_or(Hypothesis{{Sentences::end}, {0}});
    });
    return result;
}

}  // namespace lexiscope::neural
