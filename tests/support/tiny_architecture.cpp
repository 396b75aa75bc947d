#include "tests/support/tiny_architecture.h"

#include <QFloat16>

#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

const Json& architectureFixture() {
    static const Json all = readJsonFile(Path(SOURCE_FOLDER) / "tests/fixtures/architectures.json");
    return all;
}

Tensor tensorFromName(const std::string& name, const std::vector<size_t>& shape, const std::string& dtype) {
    uint32_t state = 0;
    for (const char byte : name) state = state * 31 + byte;
    std::vector<char> bytes;
    for (size_t i = 0; i < shape.front() * (shape.size() > 1 ? shape.back() : 1); ++i) {
        state = state * 1664525 + 1013904223;
        appendAs(dtype, (static_cast<float>((state >> 16) % 129) - 64) / 64, bytes);
    }
    Tensor tensor = Tensor::of(bytes, shape);
    tensor.dtype = dtype;
    return tensor;
}

}  // namespace

std::vector<std::string> TinyArchitecture::names() {
    std::vector<std::string> all;
    for (const auto& [name, model] : architectureFixture().items()) all.push_back(name);
    return all;
}

TinyArchitecture::TinyArchitecture(const std::string& name, const std::string& dtype) {
    const Json& model = architectureFixture().at(name);
    config = model.at("config");
    for (const auto& [tensor, shape] : model.at("shapes").items())
        tensors[tensor] = tensorFromName(tensor, shape, dtype);
    const bool causal = toText(config.at("architectures")).find("Causal") != std::string::npos;
    tokenizerFiles = TinyCheckpoint(causal ? "gpt2" : "roberta").tokenizerFiles;
    tokenizerFiles["tokenizer_config.json"] =
        toText({{"tokenizer_class", causal ? "GPT2Tokenizer" : "RobertaTokenizer"}});
    model.at("ids").get_to(ids);
    model.at("logits").get_to(logits);
    model.at("attention").get_to(attention);
}

Path TinyArchitecture::write(const Path& folder) const {
    writeCheckpoint(folder, *this);
    return folder;
}

}  // namespace lexiscope::test
