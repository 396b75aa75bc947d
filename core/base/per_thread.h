#pragma once

#include <QThreadStorage>

namespace lexiscope {

/// Holds one value for each thread, which `localData()` returns. Use a static one for any type that has a destructor,
/// because MinGW frees the memory of a `thread_local` before it runs the destructor.
template <typename Value>
class PerThread {
public:
    Value& localData() { return storage_->localData(); }

private:
    /// It is never destroyed, since a thread may end after the program's static objects have.
    QThreadStorage<Value>* storage_ = new QThreadStorage<Value>;
};

}  // namespace lexiscope
