#pragma once

#include <memory>

#include "core/api/model.h"
#include "core/base/error.h"
#include "core/math/matrix.h"
#include "core/text/task.h"

namespace lexiscope {

/// An answer for each known label of a task, in order.
struct Labelling {
    std::vector<uint32_t> chosen;
    /// For each, the probability of every label or choice, or that of the span; or, where labels are numbers, the
    /// number.
    Vector figures;
    std::vector<ByteSpan> spans;
    size_t cut = 0;  ///< How many examples were too long to read whole.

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
    /// The task's own labels say only where an answer is wanted.
    virtual Labelling label(const Dataset& task, const Progress& progress) const = 0;
    /// The same model with its base's layers mixed in other proportions. Throws if it has no mix of so many.
    virtual std::shared_ptr<const Labeller> remixed(const std::vector<double>& /*weights*/) const {
        throw Error("This run has no mix of layers to change.");
    }
};

}  // namespace lexiscope
