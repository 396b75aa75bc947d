#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

template <typename T>
constexpr std::string_view dtypeOf = std::is_same_v<T, float>      ? "F32"
                                     : std::is_same_v<T, uint64_t> ? "U64"
                                     : std::is_same_v<T, uint32_t> ? "U32"
                                     : std::is_same_v<T, char>     ? "U8"
                                                                   : "";

/// An n-dimensional array that shares ownership of its storage: a vector or a memory-mapped file.
struct Tensor {
    std::string dtype;
    std::vector<size_t> shape;
    std::string_view bytes;
    std::shared_ptr<const void> owner;
    bool isMapped = false;

    /// Takes ownership of the values. An empty shape means one dimension.
    template <typename T>
    static Tensor of(std::vector<T> values, std::vector<size_t> shape = {}) {
        static_assert(!dtypeOf<T>.empty());
        if (shape.empty()) shape = {values.size()};
        const auto owned = std::make_shared<std::vector<T>>(std::move(values));
        return {std::string(dtypeOf<T>),
                std::move(shape),
                {reinterpret_cast<const char*>(owned->data()), owned->size() * sizeof(T)},
                owned};
    }

    /// Makes a view of floats, which the caller must keep alive.
    static Tensor over(std::span<const float> values, std::vector<size_t> shape) {
        return {"F32", std::move(shape), {reinterpret_cast<const char*>(values.data()), values.size_bytes()}};
    }

    template <typename T>
    std::span<const T> values() const {
        if (dtype != dtypeOf<T>) throw Error("A tensor holds {} where {} was expected.", dtype, dtypeOf<T>);
        if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(T) != 0) throw Error("A tensor's data is not aligned.");
        return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
    }
};

using Tensors = std::map<std::string, Tensor>;

/// Throws, naming the tensor, if it is missing or has another number of dimensions.
const Tensor& tensorNamed(const Tensors& tensors, const std::string& name, size_t dimensions);

/// Throws, naming the tensor, if it has another shape.
void requireShape(const Tensor& tensor, const std::string& name, const std::vector<size_t>& shape);

/// Converts F32, F16 or BF16 to aligned floats, copying only if necessary.
Tensor asFloats(const Tensor& tensor);

/// Releases a mapped tensor's memory. The system reads the pages again if they are accessed later.
void evict(const Tensor& tensor);

/// Maps the file into memory; nothing is copied.
Tensors readSafetensors(const Path& path);
/// Writes the file atomically.
void saveSafetensors(const Path& path, const Tensors& tensors, const std::map<std::string, std::string>& metadata = {});

/// Passes the bytes of the file to `write`, in order.
void writeSafetensors(const Tensors& tensors, const std::function<void(std::string_view)>& write,
                      const std::map<std::string, std::string>& metadata = {});

}  // namespace lexiscope
