#pragma once

namespace lexiscope {

/// A loaded model, which callers use only through its capability interfaces. It is immutable, so threads may share it.
class Model {
public:
    virtual ~Model() = default;
};

}  // namespace lexiscope
