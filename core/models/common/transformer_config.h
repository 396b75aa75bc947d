#pragma once

#include <bitset>

#include "core/api/contextual.h"
#include "core/base/settings.h"
#include "core/nn/attention.h"
#include "core/nn/layers.h"
#include "core/nn/operations.h"

namespace lexiscope::neural {

/// The frequencies of a rotary position embedding: pair i turns by base^(−2i / size) radians for each position.
struct Rotary {
    double base = 10000;
    double fraction = 1;  ///< How much of each head is rotated.
    /// Llama 3 reaches a longer context by dividing the frequencies of long wavelengths by `slowing`. Wavelengths
    /// between these two, in positions, are slowed in part.
    double slowing = 1;
    double shortestSlowed = 0;
    double whollySlowed = 0;

    Vector frequencies(size_t headSize) const;
    bool operator==(const Rotary&) const = default;
};

/// The sizes and options of a transformer. GPT, BERT and Llama differ only in these options.
struct TransformerConfig {
    /// Buckets has learned embeddings, and also a bias for each range of distances, which all layers share.
    enum class Positions { Learned, Sinusoidal, Relative, Rotary, None, Buckets };
    /// Which linear layers add a bias.
    struct Biases {
        bool qkv = true;
        bool output = true;
        bool mlp = true;
    };
    static constexpr size_t mostLayers = 1000;

    bool causal;
    bool preNorm;  ///< Whether each sublayer normalises its input (GPT-2), or the sum that it ends with (BERT).
    nn::Activation activation;
    float normEpsilon;
    nn::Norm::Kind norm = nn::Norm::Kind::Layer;
    bool gated = false;         ///< Whether the MLP multiplies its activations by a second projection, as in SwiGLU.
    bool parallel = false;      ///< Whether attention and the MLP read the same stream, and not one after the other.
    bool queryKeyNorm = false;  ///< Whether RMSNorm is applied to each head's queries and keys.
    bool normsEmbedding =
        false;  ///< With pre-norm, whether the first block's first norm is applied to the stream itself.
    Biases biases;
    size_t width = 0;
    size_t mlpWidth = 0;
    size_t layers = 0;
    size_t heads = 0;
    size_t sharedKvHeads = 0;  ///< For grouped-query attention; 0 gives each head its own keys and values.
    size_t ownHeadSize = 0;    ///< 0 shares the width evenly among the heads.
    size_t context = 0;
    Positions positions = Positions::Learned;
    Rotary rotary;
    Rotary localRotary;                    ///< For the layers that have a window.
    size_t window = 0;                     ///< For local attention; 0 sets no limit.
    std::bitset<mostLayers> globalLayers;  ///< The layers to which the window does not apply.
    float dropout = 0;
    float attentionDropout = 0;
    nn::Lora attentionLora;
    nn::Lora mlpLora;

    /// Returns these options with the settings of transformerDeclaration(), and with those of blockDeclaration() if
    /// there are any. Throws if they do not fit together.
    TransformerConfig with(const Settings& settings) const;

    size_t kvHeads() const { return sharedKvHeads > 0 ? sharedKvHeads : heads; }
    size_t headSize() const { return ownHeadSize > 0 ? ownHeadSize : width / heads; }
    /// Returns the widths of the queries, the keys and the values.
    std::array<size_t, 3> qkvWidths() const {
        return {heads * headSize(), kvHeads() * headSize(), kvHeads() * headSize()};
    }
    bool learnsPositions() const { return positions == Positions::Learned || positions == Positions::Buckets; }
    bool isLocal(size_t layer) const { return window > 0 && !globalLayers[layer]; }
    nn::AttentionMask mask(size_t layer) const { return {causal, isLocal(layer) ? window : 0}; }
    /// Roughly how many activations a training step keeps for each token.
    size_t floatsPerToken() const {
        const size_t keys =
            window > 0 && globalLayers.none() ? std::min(context, 2 * window + nn::AttentionMask::bandHeight) : context;
        return layers * (12 * width + (gated ? 4 : 2) * mlpWidth + heads * keys);
    }
};

constexpr TransformerConfig gpt2Options{
    .causal = true, .preNorm = true, .activation = nn::Activation::Gelu, .normEpsilon = 1e-5F};
constexpr TransformerConfig bertOptions{
    .causal = false, .preNorm = false, .activation = nn::Activation::ExactGelu, .normEpsilon = 1e-12F};

/// A transformer together with its embeddings and output layers. GPT uses only `transformer`, `vocabulary` and `tied`.
struct BertConfig {
    TransformerConfig transformer;
    size_t vocabulary;
    size_t segments = 2;
    bool predictsTokens = true;  ///< Whether it has the masked language model's head.
    bool predictsNext = true;    ///< Whether it has the head for next-sentence prediction.
    bool tied = true;
    size_t limit = transformer.context;  ///< The most tokens that it is given.
    Contextual::Pooling pooling = Contextual::Pooling::Mean;
};

Declaration transformerDeclaration();
/// The settings that turn GPT-2's block into Llama's, apart from --positions.
Declaration blockDeclaration();
Setting attentionDropoutSetting();

/// Returns (positions, width) sines and cosines, whose wavelengths grow from 2π to 2π · `base` positions.
Vector sinusoids(size_t positions, size_t width, double base, double amplitude);
/// Returns the (positions, width) encodings of a model that does not learn them: sinusoids, or zeros.
Vector fixedPositions(const TransformerConfig& config, size_t positions);

// The buckets of MPNet's relative position bias, which are T5's. Near distances have a bucket each, and far ones share
// buckets that widen as far as the greatest distance.
constexpr size_t positionBuckets = 32;
constexpr size_t greatestBucketDistance = 128;
size_t bucketOf(ptrdiff_t keyMinusQuery);

}  // namespace lexiscope::neural
