#include "core/models/common/readout.h"

#include "core/base/threads.h"

namespace lexiscope::neural {

std::vector<double> Readout::distribution() const {
    return output != nullptr ? output->distribution(features) : allProbabilities(features, classes);
}

nn::Value Readout::loss(WordId target) const {
    return output != nullptr ? output->losses(features, {target}) : crossEntropy(features, classes, {target});
}

std::vector<double> Readout::logitsOf(const LogitTarget& target) const {
    std::vector<double> results;
    for (uint32_t row = 0; row < features.rows(); ++row) {
        Readout own = *this;
        own.features = gather(features, {row});  // (1, C)
        const std::vector<double> added = own.offsets();
        const auto logit = [&](WordId id) {
            return *chosenLogits(own.features, classes, {id}).data() + (added.empty() ? 0 : added[id]);
        };
        results.push_back(logit(target.answer) - (target.versus ? logit(*target.versus) : 0));
    }
    return results;
}

std::vector<double> NetworkPredictor::outputProbabilities(const Encoding& encoding) const {
    nn::Tape tape(parameters(), availableThreads());
    return readOut(tape, encoding, readoutPosition(encoding)).distribution();
}

Predictor::Slopes NetworkPredictor::slopes(const Encoding& encoding, WordId output,
                                           std::span<const float> factors) const {
    nn::Tape tape(parameters());
    const size_t width = embeddingWidth();
    nn::Value embeddings;
    nn::Value scaled;
    // A feedforward model reads a fixed number of embeddings, which may be more or fewer than the text has tokens.
    const auto forEachToken = [&](const auto& visit) {
        const size_t count = embeddings.size() / width;
        for (size_t back = 1; back <= std::min(count, encoding.size()); ++back)
            visit(encoding.size() - back, (count - back) * width);
    };
    tape.hooks["embed"] = [&](size_t, const nn::Value& vectors) {
        embeddings = vectors;
        scaled = tape.constant(vectors.values(), vectors.rows());
        forEachToken([&](size_t token, size_t start) { kernels::scale(scaled.data() + start, factors[token], width); });
        tape.startRecording();
        return scaled;
    };
    const nn::Value loss = readOut(tape, encoding, readoutPosition(encoding)).loss(output);
    Slopes found{-*loss.data(), std::vector<double>(encoding.size())};
    tape.backward(loss);
    forEachToken([&](size_t token, size_t start) {
        found.byToken[token] = -kernels::dot(scaled.gradient() + start, embeddings.data() + start, width);
    });
    return found;
}

}  // namespace lexiscope::neural
