#pragma once

#include <deque>

#include "core/models/common/readout.h"
#include "core/nn/layers.h"

namespace lexiscope::neural {

/// Keeps what a tape's hooks see. After the pass, the model names each matrix in turn and says how it was computed.
class PassRecorder {
public:
    using Kind = PassStep::Kind;

    /// The tape's hooks refer to the recorder, so it must be there for the whole pass.
    PassRecorder(nn::Tape& tape, const nn::Parameters& parameters, Encoding encoding, size_t position);
    PassRecorder(const PassRecorder&) = delete;
    PassRecorder& operator=(const PassRecorder&) = delete;

    /// Later steps belong to this stage, and their names start with `prefix`.
    void begin(ForwardPass::Stage stage, std::string prefix = {});
    /// Later steps are about the predicting position alone, and find their weights in `parameters` if that is given.
    void narrow(const nn::Parameters* parameters = nullptr);
    bool saw(const std::string& hook) const { return seen_.contains(hook) && !seen_.at(hook).empty(); }

    // Each of these makes a step of the next matrix that the hook saw, and returns the step's index. `tensors` is the
    // name of a layer's parameters, without ".weight" or ".bias".
    size_t add(const std::string& hook, std::string title, Kind kind, std::vector<size_t> inputs);
    size_t input(const std::string& hook, std::string title, std::string remark);
    size_t norm(const std::string& hook, size_t from, const std::string& tensors, float epsilon,
                nn::Norm::Kind kind = nn::Norm::Kind::Layer);
    size_t rotation(const std::string& hook, std::string title, size_t from, size_t headSize, Vector frequencies);
    size_t activation(const std::string& hook, size_t from, nn::Activation function);
    /// The step's weights start at row `first` of the layer's.
    size_t linear(const std::string& hook, std::string title, size_t from, const std::string& tensors,
                  size_t first = 0);
    /// Adds an LSTM layer's gates and states, and returns its last step.
    size_t lstm(size_t from, const std::string& tensors, float cellLimit = INFINITY, float projectionLimit = INFINITY);
    /// Adds the logits and the probabilities.
    void output(size_t from, const Readout& readout);

    PassStep& operator[](size_t step) { return pass_.steps[step]; }
    ForwardPass finish() { return std::move(pass_); }

private:
    struct Seen {
        size_t columns;
        Vector values;
    };

    const nn::Parameters::Entry* tensor(const std::string& name) const;
    PassStep::WeightRows weightRows(const std::string& name, size_t first) const;

    const nn::Parameters* parameters_;
    std::map<std::string, std::deque<Seen>> seen_;
    ForwardPass pass_;
    std::string prefix_;
    bool narrow_ = false;
};

}  // namespace lexiscope::neural
