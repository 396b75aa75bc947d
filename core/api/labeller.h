#pragma once

#include <memory>

#include "core/api/model.h"
#include "core/base/error.h"
#include "core/math/matrix.h"
#include "core/text/task.h"

namespace lexiscope {

/// A model's predictions, one for each gold label of a dataset, in order.
struct Labelling {
    std::vector<uint32_t> chosen;
    /// For each prediction: the probabilities of all labels or choices, that of the span, or a regression's value.
    Vector figures;
    std::vector<ByteSpan> spans;
    size_t cut = 0;  ///< The number of examples that were truncated.

    void append(const Labelling& more) {
        chosen.insert(chosen.end(), more.chosen.begin(), more.chosen.end());
        figures.insert(figures.end(), more.figures.begin(), more.figures.end());
        spans.insert(spans.end(), more.spans.begin(), more.spans.end());
        cut += more.cut;
    }
};

/// The capability of labelling words, sentences or pairs of them, or of answering questions.
class Labeller : public virtual Model {
public:
    static constexpr std::string_view capability = "Labeller";

    virtual const LabelSet& labels() const = 0;
    /// Predicts labels. The dataset's gold labels only show where a prediction is wanted.
    virtual Labelling label(const Dataset& task, const Progress& progress) const = 0;
    /// Returns this model with other weights in its scalar mix. Throws if it has no mix of that many layers.
    virtual std::shared_ptr<const Labeller> remixed(const std::vector<double>& /*weights*/) const {
        throw Error("This run has no scalar mix to change.");
    }
};

}  // namespace lexiscope
