#pragma once

#include <memory>

#include "core/api/model.h"
#include "core/math/matrix.h"
#include "core/text/task.h"

namespace lexiscope {

/// An answer for each known label of a task, in order.
struct Labelling {
    std::vector<uint32_t> chosen;
    Vector figures;  ///< For each, the probability of every label; or, where labels are numbers, the number.
};

/// The capability of labelling words, sentences or pairs of them.
class Labeller : public virtual Model {
public:
    static constexpr std::string_view capability = "Labeller";

    virtual const LabelSet& labels() const = 0;
    /// The task's own labels say only where an answer is wanted.
    virtual Labelling label(const Dataset& task, const Progress& progress) const = 0;
    /// The same model with its base's layers mixed in other proportions. Throws if it has no mix of so many.
    virtual std::shared_ptr<const Labeller> remixed(const std::vector<double>& weights) const = 0;
};

}  // namespace lexiscope
