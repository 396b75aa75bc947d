#include "core/formats/safetensors.h"

#include <fmt/ranges.h>

#include <QFile>
#include <QFloat16>
#include <QtEndian>
#include <algorithm>
#include <bit>

#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/platform/memory.h"

namespace lexiscope {
namespace {

constexpr size_t lengthBytes = 8;

/// Type names end in their width in bits, apart from BOOL and the 8-bit floats.
size_t elementBytes(std::string_view dtype) {
    return dtype.ends_with("64") ? 8 : dtype.ends_with("32") ? 4 : dtype.ends_with("16") ? 2 : 1;
}

}  // namespace

const Tensor& tensorNamed(const Tensors& tensors, const std::string& name, size_t dimensions) {
    const auto found = tensors.find(name);
    if (found == tensors.end()) throw Error("The weights have no tensor “{}”.", name);
    if (found->second.shape.size() != dimensions) {
        throw Error("The tensor {} should have {}.", inQuotes(name), countOf(dimensions, "dimension"));
    }
    return found->second;
}

void requireShape(const Tensor& tensor, const std::string& name, const std::vector<size_t>& shape) {
    if (tensor.shape == shape) return;
    throw Error("The tensor “{}” has the shape {}, where {} was expected.", name, fmt::join(tensor.shape, " × "),
                fmt::join(shape, " × "));
}

Tensor asFloats(const Tensor& tensor) {
    const char* bytes = tensor.bytes.data();
    if (tensor.dtype == "F32" && reinterpret_cast<uintptr_t>(bytes) % alignof(float) == 0) return tensor;
    std::vector<float> values(tensor.bytes.size() / elementBytes(tensor.dtype));
    if (tensor.dtype == "F32") {
        qFromLittleEndian<float>(bytes, std::ssize(values), values.data());
    } else if (tensor.dtype == "F16") {
        std::vector<qfloat16> halves(values.size());
        qFromLittleEndian<quint16>(bytes, std::ssize(halves), halves.data());
        qFloatFromFloat16(values.data(), halves.data(), std::ssize(values));
    } else if (tensor.dtype == "BF16") {
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = std::bit_cast<float>(uint32_t{qFromLittleEndian<quint16>(bytes + 2 * i)} << 16);
    } else {
        throw Error("The weights are stored as {}. Only F32, F16 and BF16 can be read.", tensor.dtype);
    }
    evict(tensor);
    return Tensor::of(std::move(values), tensor.shape);
}

void evict(const Tensor& tensor) {
    if (tensor.isMapped) platform::dropMappedPages(tensor.bytes);
}

void saveSafetensors(const Path& path, const Tensors& tensors, const std::map<std::string, std::string>& metadata) {
    OutputFile file(path);
    writeSafetensors(
        tensors, [&](std::string_view bytes) { file.write(bytes); }, metadata);
    file.commit();
}

Tensors readSafetensors(const Path& path) {
    const auto file = std::make_shared<QFile>(path);
    if (!file->open(QIODevice::ReadOnly)) {
        throw Error("{} cannot be opened: {}.", path.string(), file->errorString().toStdString());
    }
    const auto damaged = [&](std::string_view cause) {
        return Error("{} is cut off or damaged: {}.", path.string(), cause);
    };
    const auto size = static_cast<size_t>(file->size());
    const auto* mapped = size < lengthBytes ? nullptr : reinterpret_cast<const char*>(file->map(0, file->size()));
    const auto headerSize = mapped != nullptr ? qFromLittleEndian<quint64>(mapped) : 0;
    if (mapped != nullptr && std::string_view(mapped, size).starts_with("version https://git-lfs"))
        throw Error("{} is only a Git LFS pointer, not the weights. Fetch them with git lfs pull.", path.string());
    if (mapped == nullptr || headerSize > size - lengthBytes) throw damaged("it has no safetensors header");
    const std::string_view data = std::string_view(mapped, size).substr(lengthBytes + headerSize);

    Tensors tensors;
    try {
        const Json header = Json::parse(boundedJson({mapped + lengthBytes, headerSize}, path.string()));
        for (const auto& [name, entry] : header.items()) {
            if (name == "__metadata__") continue;
            Tensor tensor{
                entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<size_t>>(), {}, file, true};
            const auto [begin, end] = entry.at("data_offsets").get<std::array<size_t, 2>>();
            auto expected = static_cast<double>(elementBytes(tensor.dtype));  // a double cannot overflow
            for (const size_t extent : tensor.shape) expected *= static_cast<double>(extent);
            // A dimension of 0 makes the product 0, so the size check below would accept any other dimension.
            if (std::ranges::any_of(tensor.shape,
                                    [&](size_t extent) { return extent > std::max(size, limits::pieces); }))
                throw damaged(fmt::format("the shape of {} is larger than the file", inQuotes(name)));
            if (begin > end || end > data.size() || static_cast<double>(end - begin) != expected) {
                throw damaged(fmt::format("the data of {} is not all there", inQuotes(name)));
            }
            tensor.bytes = data.substr(begin, end - begin);
            tensors.emplace(name, std::move(tensor));
        }
    } catch (const Json::exception&) {
        throw damaged("its header does not describe tensors");
    }
    return tensors;
}

void writeSafetensors(const Tensors& tensors, const std::function<void(std::string_view)>& write,
                      const std::map<std::string, std::string>& metadata) {
    // Widest types first, after a header padded to 8 bytes, so that every tensor is aligned once mapped.
    std::vector<const Tensors::value_type*> order;
    for (const auto& entry : tensors) order.push_back(&entry);
    std::ranges::stable_sort(order, std::greater(),
                             [](const auto* entry) { return elementBytes(entry->second.dtype); });

    Json header = Json::object();
    if (!metadata.empty()) header["__metadata__"] = metadata;
    size_t offset = 0;
    for (const auto* entry : order) {
        const auto& [name, tensor] = *entry;
        header[name] = {
            {"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {offset, offset + tensor.bytes.size()}}};
        offset += tensor.bytes.size();
    }
    std::string text = toText(header);
    text.resize((text.size() + 7) / 8 * 8, ' ');
    std::string length(lengthBytes, '\0');
    qToLittleEndian<quint64>(text.size(), length.data());
    write(length + text);
    for (const auto* entry : order) write(entry->second.bytes);
}

}  // namespace lexiscope
