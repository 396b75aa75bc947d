#include "core/models/common/pass_recorder.h"

#include <algorithm>

namespace lexiscope::neural {
namespace {

constexpr std::array tracedHooks{"embed",     "segment_embed", "task_embed",  "pos_embed", "embed_sum",  "ln_embed",
                                 "resid_pre", "ln1",           "q",           "k",         "v",          "pattern",
                                 "z",         "attn_out",      "resid_mid",   "ln2",       "mlp_pre",    "mlp_act",
                                 "mlp_out",   "resid_sum",     "resid_post",  "ln_final",  "head_dense", "head_act",
                                 "head_norm", "cell",          "unprojected", "hidden",    "projection", "q_norm",
                                 "k_norm",    "rot_q",         "rot_k",       "mlp_up",    "mlp_gated"};

struct GateName {
    const char* hook;
    const char* title;
};
/// In the order of the columns of the hook "gates".
constexpr std::array<GateName, 4> gateNames{{{"input_gate", "Input gate"},
                                             {"forget_gate", "Forget gate"},
                                             {"candidate", "Candidate"},
                                             {"output_gate", "Output gate"}}};

PassStep::WeightRows rowsOfEntry(const nn::Parameters::Entry* entry, size_t first) {
    return [entry, first](size_t unit) {
        Vector row(entry->columns);
        entry->copyRow(first + unit, row.data());
        return row;
    };
}

}  // namespace

PassRecorder::PassRecorder(nn::Tape& tape, const nn::Parameters& parameters, Encoding encoding, size_t position)
    : parameters_(&parameters), pass_{std::move(encoding), position} {
    const auto keep = [this](const char* hook, const nn::Value& x) {
        seen_[hook].push_back({x.columns(), {x.data(), x.data() + x.size()}});
    };
    for (const char* hook : tracedHooks) tape.observe(hook, std::bind_front(keep, hook));
    tape.observe("gates", [keep](const nn::Value& gates) {
        const size_t units = gates.columns() / gateNames.size();
        for (size_t i = 0; i < gateNames.size(); ++i) keep(gateNames.at(i).hook, sliceColumns(gates, i * units, units));
    });
}

void PassRecorder::begin(ForwardPass::Stage stage, std::string prefix) {
    pass_.stages.push_back(std::move(stage));
    prefix_ = std::move(prefix);
}

void PassRecorder::narrow(const nn::Parameters* parameters) {
    narrow_ = true;
    if (parameters != nullptr) parameters_ = parameters;
}

const nn::Parameters::Entry* PassRecorder::tensor(const std::string& name) const {
    const auto found = std::ranges::find(parameters_->entries(), name, &nn::Parameters::Entry::name);
    return found != parameters_->entries().end() ? &*found : nullptr;
}

PassStep::WeightRows PassRecorder::weightRows(const std::string& name, size_t first) const {
    return rowsOfEntry(tensor(name), first);
}

size_t PassRecorder::add(const std::string& hook, std::string title, Kind kind, std::vector<size_t> inputs) {
    std::deque<Seen>& waiting = seen_.at(hook);
    PassStep& step = pass_.steps.emplace_back(PassStep{.name = prefix_ + hook,
                                                       .title = std::move(title),
                                                       .kind = kind,
                                                       .inputs = std::move(inputs),
                                                       .stage = pass_.stages.size() - 1,
                                                       .columns = waiting.at(0).columns,
                                                       .values = std::move(waiting.at(0).values),
                                                       .atPosition = narrow_});
    waiting.pop_front();
    // A backward LSTM computed its rows from the last token to the first.
    for (size_t row = 0; pass_.stages.back().backward && row < step.rows() / 2; ++row) {
        float* values = step.values.data();
        std::swap_ranges(values + row * step.columns, values + (row + 1) * step.columns,
                         values + (step.rows() - 1 - row) * step.columns);
    }
    return pass_.steps.size() - 1;
}

size_t PassRecorder::input(const std::string& hook, std::string title, std::string remark) {
    const size_t index = add(hook, std::move(title), Kind::Input, {});
    pass_.steps[index].remark = std::move(remark);
    return index;
}

size_t PassRecorder::norm(const std::string& hook, size_t from, const std::string& tensors, float epsilon,
                          nn::Norm::Kind kind) {
    const size_t index = add(hook, kind == nn::Norm::Kind::Rms ? "RMSNorm" : "Layer norm", Kind::Norm, {from});
    PassStep& step = pass_.steps[index];
    step.gain = weightRows(tensors + ".weight", 0)(0);
    if (kind == nn::Norm::Kind::Layer) step.bias = weightRows(tensors + ".bias", 0)(0);
    step.epsilon = epsilon;
    step.centres = kind != nn::Norm::Kind::Rms;
    return index;
}

size_t PassRecorder::rotation(const std::string& hook, std::string title, size_t from, size_t headSize,
                              Vector frequencies) {
    const size_t index = add(hook, std::move(title), Kind::Rotation, {from});
    pass_.steps[index].headSize = headSize;
    pass_.steps[index].frequencies = std::move(frequencies);
    return index;
}

size_t PassRecorder::activation(const std::string& hook, size_t from, nn::Activation function) {
    using enum nn::Activation;
    const size_t index = add(hook,
                             function == Tanh   ? "tanh"
                             : function == Silu ? "SiLU"
                             : function == Relu ? "ReLU"
                                                : "GELU",
                             Kind::Activation, {from});
    pass_.steps[index].activation = function;
    return index;
}

size_t PassRecorder::linear(const std::string& hook, std::string title, size_t from, const std::string& tensors,
                            size_t first) {
    const size_t index = add(hook, std::move(title), Kind::Linear, {from});
    PassStep& step = pass_.steps[index];
    step.weights = weightRows(tensors + ".weight", first);
    if (const nn::Parameters::Entry* bias = tensor(tensors + ".bias"))
        step.bias.assign(bias->values + first, bias->values + first + step.columns);
    return index;
}

size_t PassRecorder::lstm(size_t from, const std::string& tensors, float cellLimit, float projectionLimit) {
    const size_t gates = pass_.steps.size();
    const size_t units = seen_.at("cell").at(0).columns;
    for (size_t i = 0; i < gateNames.size(); ++i) {
        PassStep& gate =
            pass_.steps[linear(gateNames.at(i).hook, gateNames.at(i).title, from, tensors + ".input", i * units)];
        gate.activation = i == 2 ? nn::Activation::Tanh : nn::Activation::Sigmoid;
        gate.recurrentWeights = weightRows(tensors + ".recurrent.weight", i * units);
    }
    const size_t cell = add("cell", "Cell state", Kind::Cell, {gates, gates + 1, gates + 2});
    pass_.steps[cell].limit = cellLimit;
    pass_.steps[cell].recurrentInput = cell;
    const bool projected = saw("unprojected");
    size_t hidden = add(projected ? "unprojected" : "hidden", "Hidden state", Kind::Hidden, {gates + 3, cell});
    if (projected) {
        hidden = linear("hidden", "Projected state", hidden, tensors + ".projection");
        pass_.steps[hidden].limit = projectionLimit;
    }
    for (size_t i = 0; i < gateNames.size(); ++i) pass_.steps[gates + i].recurrentInput = hidden;
    return hidden;
}

void PassRecorder::output(size_t from, const Readout& readout) {
    narrow();
    const auto addRow = [this](const std::string& name, std::string title, Kind kind, std::vector<size_t> inputs,
                               const std::vector<double>& row) {
        seen_[name].push_back({row.size(), {row.begin(), row.end()}});
        const size_t index = add(name, std::move(title), kind, std::move(inputs));
        pass_.steps[index].byOutput = true;
        return index;
    };
    const auto& [weights, bias] = readout.classes;
    std::vector<size_t> summed{
        addRow("logits", "Logits", Kind::Linear, {from}, allLogits(readout.features, readout.classes))};
    pass_.steps.back().weights = rowsOfEntry(weights.entry(), 0);
    if (bias) pass_.steps.back().bias.assign(bias.data(), bias.data() + bias.size());
    if (const std::vector<double> offsets = readout.offsets(); !offsets.empty()) {
        summed.push_back(addRow("cluster_offsets", "Cluster offsets", Kind::Input, {}, offsets));
        pass_.steps.back().remark =
            "The adaptive softmax predicts a rare word through its cluster. The offset is the cluster's logit less ln "
            "Σ exp(logit) "
            "over its words, and 0 for a frequent word.";
    }
    addRow("probabilities", "Softmax", Kind::Softmax, summed, readout.distribution());
}

}  // namespace lexiscope::neural
