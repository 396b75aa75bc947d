#pragma once

#include "core/formats/checkpoint.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

/// Appends the bytes of a value that "F32", "F16" or "BF16" holds exactly.
void appendAs(const std::string& dtype, float value, std::vector<char>& bytes);

/// A published model in miniature, with random weights under the names that transformers gives them, and the same
/// network written out in plain loops.
class TinyCheckpoint : public Checkpoint {
public:
    static constexpr size_t width = 8;
    static constexpr size_t heads = 2;
    static constexpr size_t layers = 2;
    static constexpr size_t context = 12;

    using Rows = std::vector<std::vector<double>>;
    struct Pass {
        std::vector<Rows> states;
        std::vector<Rows> attention;  ///< For each layer and head.
        Rows probabilities;
    };

    /// "gpt2", "bert", "distilbert" or "roberta". The weights are exact in all three dtypes.
    explicit TinyCheckpoint(std::string architecture, std::string dtype = "F32");
    Path write(const Path& folder) const;
    Pass run(const std::vector<uint32_t>& ids, const std::vector<uint32_t>& segments) const;

private:
    Strings partsOfLayer(size_t layer) const;
    Strings partsOfOutput() const;
    void add(const std::string& name, const std::vector<size_t>& shape);
    void addDense(const std::string& name, size_t inputs, size_t outputs);
    Rows dense(const std::string& name, const Rows& x) const;
    Rows normed(const std::string& name, Rows x) const;
    Rows gelu(Rows x) const;
    Rows attend(const Strings& parts, const Rows& x, Pass& pass) const;

    std::string architecture_;
    std::string dtype_;
    bool causal_;
    std::string prefix_;
    std::string table_;
    std::map<std::string, std::vector<double>> values_;
};

}  // namespace lexiscope::test
