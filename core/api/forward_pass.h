#pragma once

#include <cmath>
#include <functional>

#include "core/api/attention.h"
#include "core/api/predictor.h"
#include "core/base/progress.h"
#include "core/kernels/neural.h"

namespace lexiscope {

/// One matrix that a forward pass computed, and how it follows from earlier ones.
struct PassStep {
    enum class Kind {
        Input,  ///< An embedding, or another value that no sum over earlier steps explains.
        Sum,    ///< The sum of the inputs. With one input, it is a copy.
        Norm,  ///< Layer normalisation or RMSNorm of each `gain.size()` columns, with `gain`, any `bias` and `epsilon`.
        Product,           ///< The product of the two inputs, number by number.
        Rotation,          ///< The rotary position embedding of each `headSize` columns, with `frequencies`.
        Linear,            ///< input · Wᵀ + bias, with any recurrent term, and then any activation function.
        Activation,        ///< The activation function of the input.
        AttentionWeights,  ///< From the queries and the keys. Row h · T + t belongs to head h.
        WeightedValues,    ///< From the attention weights and the values.
        Cell,              ///< An LSTM's cell state, from its input gate, forget gate and candidate.
        Hidden,            ///< An LSTM's hidden state, from its output gate and cell state.
        Softmax,           ///< The softmax of the sum of the inputs.
    };
    /// Returns the weights of one output unit. It reads the model, which must still exist.
    using WeightRows = std::function<Vector(size_t unit)>;

    std::string name;  ///< The name of its hook, such as "mlp_out".
    std::string title;
    Kind kind;
    std::vector<size_t> inputs;  ///< Indices of earlier steps.
    size_t stage = 0;
    std::string remark;  ///< For an input, where it comes from.

    size_t columns = 0;
    Vector values;            ///< (rows, columns)
    bool atPosition = false;  ///< Whether its one row belongs to ForwardPass::position. Otherwise each token has a row.
    bool byOutput = false;    ///< Whether each column belongs to one of the model's outputs.

    WeightRows weights;
    Vector gain;
    Vector bias;
    float epsilon = 0;
    bool centres = true;  ///< Whether a Norm subtracts the mean, which RMSNorm does not.
    Vector frequencies;   ///< In radians for each position. Number i of a head pairs with number `size()` + i.
    std::optional<kernels::Activation> activation;
    std::optional<size_t> recurrentInput;  ///< The step whose row for the token read before is also an input.
    WeightRows recurrentWeights;
    float limit = INFINITY;  ///< The result is clipped to ± this.
    size_t headSize = 0;
    size_t heads = 1;
    std::function<Attention::Adjustment(size_t head, size_t query, size_t key)> adjustment;

    size_t rows() const { return values.size() / columns; }
    std::span<const float> row(size_t index) const { return std::span(values).subspan(index * columns, columns); }
};

/// Every intermediate result of one forward pass, in the order of computation.
struct ForwardPass {
    /// Consecutive steps that belong together: the input, one layer or the output.
    struct Stage {
        std::string title;
        size_t layer = 0;       ///< Counts from 1, and is 0 outside the layers.
        bool backward = false;  ///< Whether it reads the text from right to left.
    };

    Encoding encoding;
    size_t position = 0;  ///< The token whose hidden state makes the prediction.
    std::vector<Stage> stages;
    std::vector<PassStep> steps;

    size_t layerOf(const PassStep& step) const { return stages[step.stage].layer; }
    /// Returns a step's values for a token. A step with one row returns that row.
    std::span<const float> valuesAt(size_t step, size_t token) const {
        return steps[step].row(steps[step].atPosition ? 0 : token);
    }
};

/// The capability of recording a whole forward pass.
class Traceable : public virtual Predictor {
public:
    static constexpr std::string_view capability = "Traceable";

    virtual ForwardPass trace(const Encoding& encoding, size_t position) const = 0;
};

/// One output's logit, or the difference between the logits of two.
struct LogitTarget {
    WordId answer;
    std::optional<WordId> versus;
};

/// The capability of activation patching, which a transformer has.
class Patchable : public Traceable {
public:
    static constexpr std::string_view capability = "Patchable";

    enum class Site {
        HeadOutputs,  ///< One head's output, at all positions.
        Residual,     ///< The residual stream as it enters a block, at one position.
        Mlp,          ///< An MLP's output, at one position.
    };
    struct Effects {
        double clean;
        double corrupted;
        std::vector<std::vector<double>> patched;  ///< [layer][head] or [layer][position]
    };

    /// Runs the corrupted text again and again, each time with one activation from the clean text. The two must have
    /// the same length and readout position.
    virtual Effects patch(const Encoding& clean, const Encoding& corrupted, const LogitTarget& target, Site site,
                          const Progress& progress) const = 0;
};

}  // namespace lexiscope
