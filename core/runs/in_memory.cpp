#include "core/runs/in_memory.h"

#include "core/runs/run_text.h"

namespace lexiscope {
namespace {

/// Keeps the last snapshot's weights, and ignores all else.
class MemorySink : public TrainingSink {
public:
    void advance(const Position& /*position*/, double /*fraction*/) override {}
    void record(const std::string& /*metric*/, const Position& /*position*/, double /*value*/) override {}
    void warn(const std::string& /*warning*/) override {}
    void save(const Snapshot& snapshot) override {
        weights_ = snapshot.weights;
        for (auto& [name, tensor] : weights_) {
            // A snapshot may only view the trainer's memory.
            const auto copy = std::make_shared<const std::vector<char>>(tensor.bytes.begin(), tensor.bytes.end());
            tensor.bytes = {copy->data(), copy->size()};
            tensor.owner = copy;
        }
    }
    Tensors chosenWeights() override { return weights_; }
    bool stopRequested() override { return false; }

private:
    Tensors weights_;
};

}  // namespace

std::shared_ptr<const Model> trainInMemory(const Family& family, const TokenizedText& text, const Settings& settings) {
    if (text.tokens.empty()) throw Error("The text has no words, only punctuation or marks.");
    MemorySink sink;
    family.train(asTrainedOn({std::make_shared<const TokenizedText>(text)}, settings), settings, std::nullopt, sink);
    return family.load(sink.chosenWeights(), settings);
}

}  // namespace lexiscope
