#pragma once

#include "core/api/family.h"
#include "core/models/words/row_training.h"
#include "core/models/words/word2vec/planner.h"

namespace lexiscope::word2vec {

/// A model that learns from the context window around each word. A subclass implements the update for a planned chunk.
class WindowModel : public vectors::RowModel {
public:
    WindowModel(Vocabulary words, const Options& chosen)
        : vocabulary(std::move(words)), options(chosen), planner(vocabulary, options) {}

    /// Sets the "train", "valid" or "test" text, which must outlive the model.
    void read(const std::string& role, Sentences text) { texts_[role] = text; }

    size_t length(const std::string& role) const final {
        return texts_.contains(role) ? texts_.at(role).tokens.size() : 0;
    }
    Stepper stepper(const std::string& role) final;
    double untrainedLoss() const override;

protected:
    /// The buffers that one thread reuses for every chunk.
    struct Scratch {
        Plan plan;
        Vector floats;
        std::vector<uint32_t> numbers;

        kernels::WindowBatch batch(const vectors::Chunk& chunk) const {
            return {plan.words.data(),   plan.targets.data(), plan.windows.data(),
                    plan.windows.size(), chunk.rate,          chunk.measureEvery};
        }
    };

    virtual kernels::Loss update(Scratch& scratch, vectors::Chunk& chunk) = 0;

    const Vocabulary vocabulary;
    const Options options;
    const Planner planner;

private:
    std::map<std::string, Sentences> texts_;
};

template <typename SomeModel>
std::unique_ptr<WindowModel> makeWindowModel(Vocabulary words, const Settings& settings) {
    return std::make_unique<SomeModel>(std::move(words), settings);
}

struct WindowRecipe {
    /// The model's sizes, counted in floats.
    struct Sizes {
        uint64_t learned;
        uint64_t weights;  ///< Stored in every snapshot.
        uint64_t state;
    };

    std::function<std::unique_ptr<WindowModel>(Vocabulary, const Settings&)> make;
    /// Throws if the settings do not suit the vocabulary.
    std::function<Sizes(const Vocabulary&, const Settings&)> sizes;
};

/// Adds the corpus settings, the size and time estimates, and training to a family of window models.
Family windowFamily(Family described, const WindowRecipe& recipe);

/// The preset for a few pasted sentences.
Preset tinyPreset();

}  // namespace lexiscope::word2vec
