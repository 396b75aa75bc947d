#include "core/queries/layers/word_uses.h"

#include <algorithm>
#include <cmath>

#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/eval/word_states.h"
#include "core/math/clusters.h"

namespace lexiscope {

std::string WordUse::text(size_t reach) const {
    const size_t first = position - std::min(position, reach);
    const size_t end = position + 1 + std::min(words.size() - position - 1, reach);
    Words shown(&words[first], &words[end - 1] + 1);
    shown[position - first] = '[' + words[position] + ']';
    return (first > 0 ? "… " : "") + join(shown, " ") + (end < words.size() ? " …" : "");
}

WordUses::WordUses(const Contextual& model, std::vector<WordUse> all)
    : uses(std::move(all)), layerShapes(model.layerShapes()) {
    std::vector<Words> sentences;
    std::vector<size_t> own;
    std::vector<std::pair<size_t, size_t>> others;  // Each other word's row and sentence.
    for (size_t first = 0; const WordUse& use : uses) {
        for (size_t word = 0; word < use.words.size(); ++word) {
            if (word != use.position) others.emplace_back(first + word, own.size());
        }
        own.push_back(first + use.position);
        first += sentences.emplace_back(use.words).size();
    }
    for (Matrix& layer : WordStates(model).of(sentences, availableThreads())) {
        for (size_t row = 0; row < layer.rows(); ++row) normalise(layer.row(row));
        Matrix& kept = units_.emplace_back(uses.size(), layer.columns());
        for (size_t use = 0; use < uses.size(); ++use) std::ranges::copy(layer.row(own[use]), kept.row(use).begin());
        Random random(1);
        double total = 0;
        double pairs = 0;
        for (int draw = 0; draw < 2000 && !others.empty(); ++draw) {
            const auto [row, sentence] = others[random.below(others.size())];
            const auto [otherRow, otherSentence] = others[random.below(others.size())];
            if (sentence == otherSentence) continue;
            total += dot(layer.row(row), layer.row(otherRow));
            ++pairs;
        }
        random_.push_back(total / pairs);
    }
}

bool WordUses::isOnePoint(size_t layer) const {
    const Matrix& units = units_.at(layer);
    for (size_t use = 1; use < uses.size(); ++use) {
        if (dot(units.row(use), units.row(0)) < 1 - 1e-5F && norm(units.row(use)) > 0) return false;
    }
    return true;
}

std::pair<std::vector<Point>, double> WordUses::map(size_t layer) const {
    std::vector<Point> points(uses.size());
    if (isOnePoint(layer)) return {points, 1};
    const Plane plane = principalPlane(units_.at(layer)).plane;
    for (size_t use = 0; use < uses.size(); ++use) points[use] = plane.project(units_[layer].row(use));
    const size_t count = std::min<size_t>(5, uses.size() - 1);
    size_t kept = 0;
    for (size_t use = 0; use < uses.size(); ++use) {
        const auto distance = [&](size_t other) {
            return std::hypot(points[other].x - points[use].x, points[other].y - points[use].y);
        };
        std::vector<float> distances(uses.size());
        for (size_t other = 0; other < uses.size(); ++other) distances[other] = distance(other);
        std::ranges::sort(distances);
        kept += std::ranges::count_if(nearest(layer, use, count),
                                      [&](Neighbour each) { return distance(each.use) <= distances[count]; });
    }
    return {points, static_cast<double>(kept) / static_cast<double>(count * uses.size())};
}

Words WordUses::clusters(size_t layer, size_t count) const {
    const std::vector<size_t> groups =
        isOnePoint(layer) ? std::vector<size_t>(uses.size()) : clustersOf(units_.at(layer), count);
    Words names(uses.size());
    for (size_t use = 0; use < uses.size(); ++use) names[use] = fmt::format("cluster {}", groups[use] + 1);
    return names;
}

std::vector<WordUses::Neighbour> WordUses::nearest(size_t layer, size_t use, size_t count) const {
    std::vector<Neighbour> all;
    for (size_t other = 0; other < uses.size(); ++other) {
        if (other != use) all.push_back({other, cosine(layer, use, other)});
    }
    std::ranges::stable_sort(all, std::greater(), &Neighbour::cosine);
    all.resize(std::min(all.size(), count));
    return all;
}

WordUses::MeanCosines WordUses::meanCosines(size_t layer, const Words& senses) const {
    std::array<double, 2> totals{};
    std::array<double, 2> pairs{};
    for (size_t a = 0; a < uses.size(); ++a) {
        for (size_t b = 0; b < a && !senses[a].empty(); ++b) {
            if (senses[b].empty()) continue;
            const size_t kind = senses[a] == senses[b] ? 0 : 1;
            totals.at(kind) += cosine(layer, a, b);
            ++pairs.at(kind);
        }
    }
    return {totals[0] / pairs[0], totals[1] / pairs[1], random_.at(layer)};
}

Table WordUses::meanCosineTable(const Words& senses) const {
    const auto cell = [](double cosine) { return std::isnan(cosine) ? Cell::figure("n/a") : Cell::real(cosine, 3); };
    Table table{{"Layer", "Within senses", "Between senses", "Random pairs"}};
    for (size_t layer = 0; layer < layerShapes.size(); ++layer) {
        const auto [within, between, random] = meanCosines(layer, senses);
        table.rows.push_back({layerShapes[layer].name, cell(within), cell(between), cell(random)});
    }
    return table;
}

}  // namespace lexiscope
