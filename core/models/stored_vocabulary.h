#pragma once

#include "core/formats/safetensors.h"
#include "core/text/word_list.h"

namespace lexiscope {

// A vocabulary travels inside the weights file, so that one file is a whole model.
Tensors storeVocabulary(const Vocabulary& vocabulary);
Vocabulary loadVocabulary(const Tensors& weights);

}  // namespace lexiscope
