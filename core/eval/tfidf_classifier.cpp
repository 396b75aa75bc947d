#include "core/eval/tfidf_classifier.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/neural.h"
#include "core/text/word_pieces.h"

namespace lexiscope {
namespace {

std::map<std::string, int> termCounts(const Example& example) {
    const std::array texts{plainWords(example.text, {}), plainWords(example.second, {})};
    std::map<std::string, int> counts;
    for (size_t side = 0; side < 2; ++side) {
        const Words& words = texts[side];
        for (size_t i = 0; i < words.size(); ++i) {
            ++counts[fmt::format("{} {}", side, words[i])];
            if (i > 0) ++counts[fmt::format("{} {} {}", side, words[i - 1], words[i])];
            if (example.second.empty()) continue;
            const bool shared = std::ranges::count(texts[1 - side], words[i]) > 0;
            ++counts[shared ? "shared" : fmt::format("alone{}", side)];
            if (!shared) ++counts["alone " + words[i]];
        }
    }
    return counts;
}

/// Returns each term with its document frequency.
Vocabulary termsOf(const Dataset& train) {
    Vocabulary seen;
    for (const Example& example : train.examples) {
        for (const auto& [term, times] : termCounts(example)) {
            const WordId id = seen.words.add(term);
            seen.counts.resize(seen.size());
            ++seen.counts[id];
        }
    }
    return seen;
}

/// Returns the minimum document frequency. A large dataset has too many rare terms to give each its weights.
size_t minDocumentFrequency(const Dataset& train) {
    return 1 + train.examples.size() / 20000;
}

}  // namespace

uint64_t TfIdfClassifier::bytesFor(const Dataset& train, const LabelSet& labels) {
    // A sample is quick. Its terms repeat less often than those of the whole, so this errs on the high side.
    constexpr size_t sampled = 2000;
    const Dataset sample = train.sample(sampled);
    const Vocabulary seen = termsOf(sample);
    const double scale = static_cast<double>(train.examples.size()) / static_cast<double>(sample.examples.size());
    const double terms = static_cast<double>(seen.size()) * std::pow(scale, 0.85);
    const double uses = static_cast<double>(std::reduce(seen.counts.begin(), seen.counts.end())) * scale;
    const double weights =
        terms / static_cast<double>(minDocumentFrequency(train)) * static_cast<double>(labels.names.size() + 1);
    return static_cast<uint64_t>(sizeof(float) * weights + 80 * terms + 12 * uses);
}

TfIdfClassifier::TfIdfClassifier(const Dataset& train, LabelSet labels) : labels_(std::move(labels)) {
    const size_t count = train.examples.size();
    const Vocabulary seen = termsOf(train);
    for (size_t id = 0, least = minDocumentFrequency(train); id < seen.size(); ++id) {
        if (seen.counts[id] < least) continue;
        terms_.add(seen.words[id]);
        idf_.push_back(1 + std::log(static_cast<float>(1 + count) / static_cast<float>(1 + seen.counts[id])));
    }
    weights_ = Matrix(terms_.size() + 1, std::max<size_t>(1, labels_.names.size()));

    std::vector<Row> rows(count);
    std::ranges::transform(train.examples, rows.begin(), [this](const Example& example) { return rowOf(example); });
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    Random random(1);
    constexpr int epochs = 20;
    for (int epoch = 0; epoch < epochs; ++epoch) {
        const float rate = (labels_.isNumeric() ? 0.1F : 2) * (1 - static_cast<float>(epoch) / epochs);
        random.shuffle(order);
        for (const size_t i : order) {
            const std::string& truth = train.examples[i].labels.front();
            Vector error = outputsFor(rows[i]);
            error[labels_.names.find(truth).value_or(0)] -=
                labels_.isNumeric()
                    ? static_cast<float>((labelValue(truth).value_or(0) - labels_.mean) / labels_.deviation)
                    : 1;
            for (const auto& [term, value] : rows[i]) addScaled(weights_.row(term), -rate * value, error);
        }
    }
}

TfIdfClassifier::Row TfIdfClassifier::rowOf(const Example& example) const {
    Row row;
    float squares = 0;
    for (const auto& [term, times] : termCounts(example)) {
        const auto id = terms_.find(term);
        if (!id) continue;
        const float value = (1 + std::log(static_cast<float>(times))) * idf_[*id];
        row.emplace_back(*id, value);
        squares += value * value;
    }
    for (auto& [term, value] : row) value /= std::sqrt(squares);
    row.emplace_back(terms_.size(), 0.2F);
    return row;
}

Vector TfIdfClassifier::outputsFor(const Row& row) const {
    Vector outputs(weights_.columns());
    for (const auto& [term, value] : row) addScaled(outputs, value, weights_.row(term));
    if (!labels_.isNumeric())
        kernels::scale(outputs.data(), 1 / kernels::exponentiate(outputs.data(), 1, outputs.size()).sum,
                       outputs.size());
    return outputs;
}

Labelling TfIdfClassifier::label(const Dataset& task) const {
    Labelling result;
    for (const Example& example : task.examples) {
        Vector outputs = outputsFor(rowOf(example));
        if (labels_.isNumeric()) outputs[0] = static_cast<float>(labels_.mean + labels_.deviation * outputs[0]);
        result.append({{static_cast<uint32_t>(std::ranges::max_element(outputs) - outputs.begin())}, outputs});
    }
    return result;
}

}  // namespace lexiscope
