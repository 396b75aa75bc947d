#pragma once

#include <functional>
#include <map>

#include "core/models/common/transformer_config.h"
#include "core/models/hf/config_reader.h"

namespace lexiscope::neural {

/// How the transformers library describes one `model_type`. Each has a file of its own in this folder.
struct HfArchitecture {
    /// The keys of config.json. An empty key is one that this architecture does not have.
    struct Keys {
        std::string width;
        std::string mlpWidth;
        std::string layers;
        std::string heads;
        std::string context;
        std::string activation;
        std::string normEpsilon;
        std::string segments;
    };

    std::string modelType;
    std::string className;  ///< The prefix of its class names, as in "BertForMaskedLM".
    TransformerConfig options;
    Keys keys;
    /// Maps prefixes of our tensor names to the checkpoint's. # stands for a layer's number, and | separates tensors
    /// that we concatenate by rows. A name that is not listed is the same in both.
    std::map<std::string, std::string> tensors;
    std::string prefix;                   ///< Precedes each tensor's name in a model with a head.
    std::string layerPrefix;              ///< Follows `prefix` in the name of a block's tensor.
    bool transposesLinear = false;        ///< Whether linear layers store their weights as (inputs, outputs).
    bool positionsFollowPadding = false;  ///< Whether position ids start one after the id of the padding token.
    nn::Activation headActivation = nn::Activation::Tanh;  ///< The activation in a classifier head on [CLS].
    bool interleavesHeads = false;  ///< Whether its one projection has a head's queries, keys and values together.
    bool tiedByDefault = true;
    Json usual = Json::object();  ///< Keys of config.json that are read only at these values.
    /// Reads the options that only this architecture has. The sizes have been read already.
    std::function<void(const ConfigReader&, TransformerConfig&)> readOptions;
};

HfArchitecture gpt2Architecture();
HfArchitecture bertArchitecture();
HfArchitecture robertaArchitecture();
HfArchitecture distilBertArchitecture();
HfArchitecture xlmRobertaArchitecture();
HfArchitecture mpnetArchitecture();
HfArchitecture modernBertArchitecture();
HfArchitecture gptNeoXArchitecture();
HfArchitecture llamaArchitecture();
HfArchitecture mistralArchitecture();
HfArchitecture qwen2Architecture();
HfArchitecture qwen3Architecture();

}  // namespace lexiscope::neural
