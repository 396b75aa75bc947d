#pragma once

#include "core/api/model.h"
#include "core/formats/checkpoint.h"

namespace lexiscope {

/// The capability of being exported as a checkpoint for Hugging Face's transformers library.
class Publishable : public virtual Model {
public:
    static constexpr std::string_view capability = "Publishable";

    /// Throws if the model has a setting that the library lacks, and names that setting.
    virtual Checkpoint checkpoint() const = 0;
};

}  // namespace lexiscope
