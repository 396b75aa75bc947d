#include "core/models/catalogue.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/models/feedforward/feedforward.h"
#include "core/models/imported/elmo.h"
#include "core/models/imported/transformers.h"
#include "core/models/ngram/ngram.h"
#include "core/models/recurrent/awd_lstm.h"
#include "core/models/recurrent/recurrent.h"
#include "core/models/tasks/tasks.h"
#include "core/models/tasks/tuning/tuning.h"
#include "core/models/transformer/bert.h"
#include "core/models/transformer/gpt.h"
#include "core/models/transformer/latent/latent_model.h"
#include "core/models/words/charagram.h"
#include "core/models/words/counts/counts.h"
#include "core/models/words/subword_vectors.h"
#include "core/models/words/word2vec/word2vec.h"

namespace lexiscope {

const std::vector<Family>& allFamilies() {
    static const std::vector<Family> families{
        word2vec::skipGramFamily(),
        word2vec::cbowFamily(),
        word2vec::fastTextFamily(),
        counts::gloveFamily(),
        counts::oneHotFamily(),
        counts::tfIdfFamily(),
        counts::ppmiFamily(),
        counts::lsaFamily(),
        word2vec::collobertWestonFamily(),
        word2vec::multiSenseFamily(),
        charagram::charagramFamily(),
        ngram::countingFamily(),
        neural::nnlmFamily(),
        neural::hlblFamily(),
        neural::rnnFamily(),
        neural::lstmFamily(),
        neural::awdLstmFamily(),
        neural::convolutionFamily(),
        neural::gptFamily(),
        neural::latentGptFamily(),
        neural::bertFamily(),
        neural::elmoFamily(),
        neural::translatorFamily(),
        neural::probeFamily(),
        neural::tagLmFamily(),
        neural::ulmFitFamily(),
        neural::fineTuneFamily(),
        neural::loraLmFamily(),
        importedVectorsFamily(),
        importedFastTextFamily(),
        ngram::arpaFamily(),
        neural::importedGptFamily(),
        neural::importedBertFamily(),
        neural::importedEncoderFamily(),
        neural::importedLabellerFamily(),
        neural::importedElmoFamily(),
    };
    return families;
}

std::vector<const Family*> trainableFamilies() {
    std::vector<const Family*> trainable;
    for (const Family& family : allFamilies()) {
        if (family.train) trainable.push_back(&family);
    }
    return trainable;
}

const Family* findFamily(std::string_view name) {
    const auto found = std::ranges::find(allFamilies(), name, &Family::name);
    return found != allFamilies().end() ? &*found : nullptr;
}

const Family& familyNamed(std::string_view name) {
    if (const Family* family = findFamily(name)) return *family;
    std::vector<std::string> names;
    for (const Family* family : trainableFamilies()) names.push_back(family->name);
    throw UsageError("There is no model {}. Choose from {}.", inQuotes(name), join(names, ", "));
}

}  // namespace lexiscope
