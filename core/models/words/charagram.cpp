#include "core/models/words/charagram.h"

#include <cmath>
#include <numeric>

#include "core/base/threads.h"
#include "core/kernels/neural.h"
#include "core/kernels/products.h"
#include "core/kernels/rows.h"
#include "core/models/words/row_training.h"
#include "core/models/words/subword_vectors.h"
#include "core/models/words/vector_settings.h"

namespace lexiscope::charagram {
namespace {

constexpr auto sharedBias = SubwordRows::Lead::Shared;

TextSettings foldingOf(const Settings& settings) {
    return TextSettings::from({{"fold-case", settings.flag("fold-case")}, {"tidy", settings.flag("tidy")}});
}

/// Shuffles the pairs and treats each whole text as a token: pair i is tokens 2i and 2i + 1.
TokenizedText pairsOf(const Dataset& task, const Settings& settings) {
    std::vector<size_t> order(task.examples.size());
    std::iota(order.begin(), order.end(), 0);
    Random(0).shuffle(order);  // files list the pairs of one meaning together
    const TextSettings folding = foldingOf(settings);
    TokenizedText pairs;
    WordList texts;
    for (const size_t i : order) {
        for (const std::string* text : {&task.examples[i].text, &task.examples[i].second})
            pairs.tokens.push_back(texts.add(folding.normalise(*text)));
    }
    pairs.numberByCount(texts);
    return pairs;
}

class Charagram : public vectors::RowModel {
public:
    Charagram(const TrainingData& data, const Settings& settings)
        : scheme_(subwordScheme(settings)),
          margin_(static_cast<float>(settings.real("margin"))),
          batch_(settings.count("batch")),
          rows_(pairsOf(*data.tasks.at("train"), settings).types.words, scheme_, sharedBias),
          embedding_(rows_.tableRows(), settings.count("dim")) {
        for (const auto& [role, task] : data.tasks) {
            Part& part = parts_[role] = {pairsOf(*task, settings), {}};
            for (size_t text = 0; text < part.pairs.types.size(); ++text)
                part.rows.push_back(rowsOf(part.pairs.types.words[text]));
        }
        Random random(settings.count("seed"));
        embedding_.randomise(random, 0.5F / std::sqrt(static_cast<float>(settings.count("dim"))));
    }

    const Vocabulary& vocabulary() const { return parts_.at("train").pairs.types; }
    size_t length(const std::string& role) const override {
        return parts_.contains(role) ? parts_.at(role).pairs.tokens.size() / 2 : 0;
    }
    size_t chunkLength() const override { return batch_; }
    double untrainedLoss() const override { return 1; }

    Stepper stepper(const std::string& role) override {
        return [this, &part = parts_.at(role)](vectors::Chunk chunk) {
            // As many random texts again join the batch, so half of the candidate negatives change every epoch.
            const std::span all = part.pairs.tokens;
            std::vector<WordId> texts(&all[2 * chunk.begin], &all[2 * chunk.end - 1] + 1);
            const size_t paired = texts.size();
            while (texts.size() < 2 * paired) texts.push_back(all[chunk.random.below(all.size())]);
            return step(part, texts, paired, chunk.rate);
        };
    }

    /// Returns the mean reciprocal rank of each pair's second text, when all texts are ranked by cosine to the first.
    std::map<std::string, double> scores(const std::string& role) const override {
        const Part& part = parts_.at(role);
        std::vector<WordId> texts(part.rows.size());
        std::iota(texts.begin(), texts.end(), 0);
        const Encoded all = encode(part, texts);
        std::vector<double> reciprocals(std::min<size_t>(length(role), 5000));
        parallelFor(reciprocals.size(), 64, [&](size_t begin, size_t end) {
            for (size_t pair = begin; pair < end; ++pair) {
                const WordId first = part.pairs.tokens[2 * pair];
                const WordId second = part.pairs.tokens[2 * pair + 1];
                const float own = dot(all.unit(first), all.unit(second));
                const auto isAhead = [&](WordId other) {
                    return other != first && other != second && dot(all.unit(first), all.unit(other)) >= own;
                };
                reciprocals[pair] = 1 / static_cast<double>(1 + std::ranges::count_if(texts, isAhead));
            }
        });
        return {{"mrr", std::reduce(reciprocals.begin(), reciprocals.end()) / static_cast<double>(reciprocals.size())}};
    }

    Tensors weights() const override {
        return SubwordVectors::store(vocabulary(), {scheme_, sharedBias, rows_.buckets(), embedding_.stored()});
    }
    Tensors state() const override { return {}; }
    void restore(const Snapshot& snapshot) override { embedding_.restore(snapshot.weights, "pieces"); }

private:
    struct Part {
        TokenizedText pairs;
        std::vector<std::vector<uint32_t>> rows;  ///< The embedding rows that each text sums.
    };

    struct Encoded {
        size_t stride;
        Vector units;
        Vector lengths;

        std::span<const float> unit(size_t text) const { return {&units[text * stride], stride}; }
    };

    /// Returns the embedding rows of the bias and of the text's n-grams, skipping n-grams unseen in training.
    std::vector<uint32_t> rowsOf(std::string_view text) const {
        std::vector<uint32_t> rows{0};
        for (const std::string& gram : scheme_.gramsOf(text)) {
            const auto found = std::ranges::equal_range(rows_.buckets(), scheme_.bucketOf(gram));
            if (!found.empty()) rows.push_back(1 + (found.begin() - rows_.buckets().begin()));
        }
        return rows;
    }

    Encoded encode(const Part& part, const std::vector<WordId>& texts) const {
        const size_t stride = embedding_.columns();
        Encoded result{stride, Vector(texts.size() * stride), {}};
        for (float* own = result.units.data(); const WordId text : texts) {
            kernels::sumRows(embedding_.data(), stride, part.rows[text].data(), nullptr, part.rows[text].size(), own);
            kernels::activate(kernels::Activation::Tanh, own, own, stride);
            result.lengths.push_back(normalise({own, stride}));
            own += stride;
        }
        return result;
    }

    /// Takes one SGD step. The first `paired` texts form pairs, and the rest serve only as negative examples.
    kernels::Loss step(const Part& part, const std::vector<WordId>& texts, size_t paired, float rate) {
        const Encoded encoded = encode(part, texts);
        const size_t stride = encoded.stride;
        const kernels::View units{encoded.units.data(), texts.size(), stride};
        Vector cosines(paired * texts.size());
        kernels::matmul(units.someRows(0, paired), units.transposed(), {cosines.data(), texts.size()});

        Vector steps(encoded.units.size());
        const auto draw = [&](size_t one, size_t other, float by) {
            addScaled({&steps[one * stride], stride}, by, encoded.unit(other));
            addScaled({&steps[other * stride], stride}, by, encoded.unit(one));
        };
        kernels::Loss loss{0, paired};
        for (size_t text = 0; text < paired; ++text) {
            const std::span own(&cosines[text * texts.size()], texts.size());
            const size_t partner = text ^ 1U;
            const float wanted = own[partner];
            for (size_t i = 0; i < texts.size(); ++i) {
                if (texts[i] == texts[text] || texts[i] == texts[partner]) own[i] = -INFINITY;
            }
            const size_t negative = std::ranges::max_element(own) - own.begin();
            if (margin_ - wanted + own[negative] <= 0) continue;
            loss.total += margin_ - wanted + own[negative];
            draw(text, partner, rate);
            draw(text, negative, -rate);
        }
        for (size_t text = 0; rate > 0 && text < texts.size(); ++text) {
            const std::span own(&steps[text * stride], stride);
            const float length = encoded.lengths[text];
            if (length == 0 || dot(own, own) == 0) continue;
            // The backward pass through the length normalisation and tanh.
            const std::span<const float> unit = encoded.unit(text);
            addScaled(own, -dot(own, unit), unit);
            for (size_t i = 0; i < stride; ++i) own[i] *= 1 / length - length * unit[i] * unit[i];
            const std::vector<uint32_t>& rows = part.rows[texts[text]];
            kernels::addToRows(embedding_.data(), stride, rows.data(), rows.size(), own.data());
        }
        return loss;
    }

    SubwordScheme scheme_;
    float margin_;
    size_t batch_;
    SubwordRows rows_;
    vectors::Rows embedding_;
    std::map<std::string, Part> parts_;
};

Estimate measureCharagram(const TrainingData& data, const Settings& settings) {
    const Vocabulary texts = pairsOf(*data.tasks.at("train"), settings).types;
    if (texts.size() < 3)
        throw Error("Charagram learns by telling pairs apart, so it needs at least two different ones.");
    const uint64_t floats =
        SubwordRows(texts.words, subwordScheme(settings), sharedBias).tableRows() * settings.count("dim");
    const uint64_t storedBytes = sizeof(float) * (floats + texts.size() * settings.count("dim"));
    return {texts.size(),
            settings.count("dim"),
            floats,
            0,
            sizeof(float) * floats + storedBytes,
            vectors::snapshotsKept(settings) * storedBytes};
}

Declaration charagramDeclaration() {
    const Declaration own{
        Setting{"batch", "Batch size", 16,
                "Pairs in each step, which are each other's negative examples. Too many make the embeddings collapse."}
            .between(2, 2000)
            .asAdvanced(),
        Setting{"margin", "Margin", 0.6, "How far a pair's cosine should exceed the hardest negative example's."}
            .atMost(2)
            .asAdvanced()};
    Declaration data = taskDeclaration();
    std::erase_if(data, [](const Setting& setting) { return setting.name == "label-column"; });
    const Declaration shared = withHelp(vectors::sharedSettings({"dim", "epochs", "lr", "snapshots"}), "epochs",
                                        "The number of passes over the pairs.");
    return withDefaults(shared, {{"dim", 200}, {"epochs", 15}, {"lr", 0.1}, {"snapshots", 1}}) + own +
           subwordDeclaration(2, 5) + data +
           withHelp(only(textDeclaration(), {"fold-case", "tidy", "encoding"}), "fold-case", "Lower-case every text.") +
           runDeclaration();
}

}  // namespace

Family charagramFamily() {
    return {
        .name = "charagram",
        .title = "Charagram",
        .summary = "Embeddings built only from character n-grams, trained to bring paraphrases together.",
        .capabilities = {WordVectors::capability, Subwords::capability},
        .declaration = charagramDeclaration(),
        .presets = {{"default", "N-grams of two to five characters."}},
        .smallTextDefaults = {{"holdout", 0.0}},
        .sizeSettings = {"dim", "snapshots"},
        .lossSettings = {"margin", "batch"},
        .measure = measureCharagram,
        .timeTrial =
            [](const TrainingData& data, const Settings& settings) {
                const Dataset& whole = *data.tasks.at("train");
                Charagram model({.tasks = {{"train", std::make_shared<Dataset>(whole.sample(4000))}}}, settings);
                return vectors::timeRows(model, settings, whole.examples.size());
            },
        .train =
            [](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink) {
                Charagram model(data, settings);
                return vectors::trainRows(model, settings, std::move(from), sink);
            },
        .load = [](const Tensors& weights,
                   const Settings& settings) { return std::make_shared<SubwordVectors>(weights, foldingOf(settings)); },
        .learnsFrom = Family::Data::Paraphrases,
        .defaultsForTask = [](const Dataset&, const Json&) { return Json::object(); }};
}

}  // namespace lexiscope::charagram
