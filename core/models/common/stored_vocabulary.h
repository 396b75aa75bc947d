#pragma once

#include "core/formats/safetensors.h"
#include "core/text/lexicon.h"

namespace lexiscope {

// The vocabulary is stored in the weights file, so that one file is a whole model.
Tensors storeVocabulary(const Vocabulary& vocabulary);
Vocabulary loadVocabulary(const Tensors& weights);

Tensors storeWords(const std::string& name, const WordList& words);
WordList loadWords(const std::string& name, const Tensors& weights);

// A lexicon is its vocabulary and any merges.
Tensors storeLexicon(const Lexicon& lexicon);
Lexicon loadLexicon(const Tensors& weights, const Settings& settings);

Tensors storeTokenizer(const PieceTokenizer& tokenizer);
PieceTokenizer loadTokenizer(const Tensors& weights);

// Any other description of a model is stored as JSON in a tensor of bytes.
Tensor storeJson(const Json& value);
Json loadJson(const Tensors& weights, const std::string& name);

}  // namespace lexiscope
