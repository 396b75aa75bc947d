#pragma once

#include "core/api/family.h"
#include "core/models/words/row_training.h"
#include "core/models/words/word2vec/planner.h"

namespace lexiscope::word2vec {

/// A model that learns from the window around each word. It is handed stretches with every random choice made.
class WindowModel : public vectors::RowModel {
public:
    WindowModel(Vocabulary words, const Options& chosen)
        : vocabulary(std::move(words)), options(chosen), planner(vocabulary, options) {}

    /// The caller keeps the text.
    void read(const std::string& role, Sentences text) { texts_[role] = text; }

    size_t length(const std::string& role) const final {
        return texts_.contains(role) ? texts_.at(role).tokens.size() : 0;
    }
    Stepper stepper(const std::string& role) final;
    double untrainedLoss() const override;

protected:
    /// What one thread reuses from stretch to stretch.
    struct Scratch {
        Plan plan;
        Vector floats;
        std::vector<uint32_t> numbers;

        kernels::WindowBatch batch(const vectors::Stretch& stretch) const {
            return {plan.words.data(),   plan.targets.data(), plan.windows.data(),
                    plan.windows.size(), stretch.rate,        stretch.measureEvery};
        }
    };

    virtual kernels::Loss update(Scratch& scratch, vectors::Stretch& stretch) = 0;

    const Vocabulary vocabulary;
    const Options options;
    const Planner planner;

private:
    std::map<std::string, Sentences> texts_;
};

struct WindowRecipe {
    /// In floats.
    struct Sizes {
        uint64_t learned;
        uint64_t weights;  ///< Stored in every snapshot.
        uint64_t state;
    };

    std::function<std::unique_ptr<WindowModel>(Vocabulary, const Settings&)> make;
    /// Throws if the settings do not suit the vocabulary.
    std::function<Sizes(const Vocabulary&, const Settings&)> sizes;
};

/// Adds measuring, training and what else such families have in common. The declaration gains the corpus's settings.
Family windowFamily(Family described, const WindowRecipe& recipe);

/// The preset for a few pasted sentences.
Preset tinyPreset();

}  // namespace lexiscope::word2vec
