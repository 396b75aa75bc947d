#pragma once

namespace lexiscope {

/// A loaded model. What it can do is the set of capability interfaces it implements; nothing asks for its name.
/// It does not change once loaded, so threads may share it.
class Model {
public:
    virtual ~Model() = default;
};

}  // namespace lexiscope
