#pragma once

// The layers that GPT and BERT share (Vaswani et al. 2017).
//
//     GPT:   x = x + attention(norm(x));   x = x + feedForward(norm(x));   and one norm at the end
//     BERT:  x = norm(x + attention(x));   x = norm(x + feedForward(x));   and one norm at the start
//
// Tensors have GPT-2's names. Dropout applies to the vectors and to what each part adds, not to attention weights.
// Relative positions are a learned bias on each head's scores, as in T5 (Raffel et al. 2020).

#include "core/api/attention.h"
#include "core/base/settings.h"
#include "core/nn/attention.h"
#include "core/nn/layers.h"
#include "core/nn/objective.h"

namespace lexiscope::neural {

/// The capability of being the base of a `finetune` run.
constexpr std::string_view tunableTransformer = "TunableTransformer";

struct TransformerShape {
    enum class Kind { Gpt, Bert };
    enum class Positions { Learned, Sinusoidal, Relative, None };

    /// Throws if the heads cannot share the width.
    static TransformerShape of(Kind kind, const Settings& settings);

    Kind kind;
    size_t width;
    size_t hidden;
    size_t layers;
    size_t heads;
    size_t context;
    Positions positions = Positions::Learned;
    size_t window = 0;
    nn::Activation activation = kind == Kind::Gpt ? nn::Activation::Gelu : nn::Activation::ExactGelu;
    float epsilon = kind == Kind::Gpt ? 1e-5F : 1e-12F;
    float dropout = 0;

    nn::Sight sight() const { return {kind == Kind::Gpt, window}; }
    /// Roughly what a training step keeps for each token.
    size_t floatsPerToken() const {
        return layers * (12 * width + 2 * hidden + heads * (window > 0 ? std::min(context, 2 * window + 48) : context));
    }
};

/// The settings that TransformerShape::of reads.
Declaration transformerDeclaration();

/// What is added to the vectors when positions are not learned.
Vector fixedPositions(const TransformerShape& shape, size_t places);

class Transformer {
public:
    struct Pass {
        nn::Sequences sequences;
        nn::Memory* cache = nullptr;
        Heads off;
        nn::Indices wanted;  ///< If not empty, the only rows of the result, for which alone the last layer is finished.
    };

    Transformer(nn::Parameters& parameters, const TransformerShape& shape);

    /// Both have a row for each token. An observer is shown the "state" that enters each layer, and its "projected" and
    /// "weights".
    nn::Value operator()(const nn::Value& vectors, const Pass& pass) const {
        return finish(through(enter(vectors, pass), 0, shape_.layers, pass));
    }

    // The three stages of that.
    nn::Value enter(const nn::Value& vectors, const Pass& pass) const;
    nn::Value through(nn::Value x, size_t firstLayer, size_t endLayer, const Pass& pass) const;
    nn::Value finish(const nn::Value& x) const { return normsFirst() ? outerNorm_(x) : x; }

    const TransformerShape& shape() const { return shape_; }
    /// Makes learned positions start as waves, and each head's keys as its queries (Trockman and Kolter 2023), so that
    /// heads begin by looking at what is near or alike.
    void startLocally(nn::Parameters& parameters) const;
    std::optional<nn::Parameter> biases(size_t layer) const { return blocks_[layer].biases; }

private:
    struct Block {
        nn::LayerNorm firstNorm;
        nn::Linear queryKeyValue;
        nn::Linear mixHeads;
        nn::LayerNorm secondNorm;
        nn::Linear widen;
        nn::Linear narrow;
        std::optional<nn::Parameter> biases;
    };

    bool normsFirst() const { return shape_.kind == TransformerShape::Kind::Gpt; }
    nn::Value placed(const nn::Value& vectors, const Pass& pass) const;
    /// x + attention(input), in the rows that are still wanted.
    nn::Value attend(size_t layer, const nn::Value& x, const nn::Value& input, const Pass& pass) const;
    nn::Value feedForward(const Block& block, const nn::Value& x) const;

    TransformerShape shape_;
    std::optional<nn::Parameter> positions_;
    nn::LayerNorm outerNorm_;
    std::vector<Block> blocks_;
};

}  // namespace lexiscope::neural
