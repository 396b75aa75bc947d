#pragma once

#include <map>

#include "tests/support/suite.h"

namespace lexiscope::test {

/// Random weights in ELMo's published form, with a slow implementation that reads them as TensorFlow does.
class TinyElmo {
public:
    using Numbers = std::vector<double>;

    struct Array {
        std::vector<size_t> shape;
        Numbers values;
    };

    TinyElmo();

    Path write(const Path& folder) const;
    /// By layer and word.
    std::vector<std::vector<Numbers>> layers(const Strings& words) const;

    Json options;
    std::map<std::string, Array> arrays;

private:
    Numbers affine(const Numbers& x, const std::string& weights, const std::string& bias) const;
    Numbers token(const std::vector<int>& characters) const;
    std::vector<Numbers> recur(const std::vector<Numbers>& inputs, const std::string& cell) const;
};

}  // namespace lexiscope::test
