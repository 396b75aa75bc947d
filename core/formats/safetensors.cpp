#include "core/formats/safetensors.h"

#include <QFile>
#include <QtEndian>

#include <algorithm>

#include "core/base/json.h"
#include "core/base/strings.h"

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
    if (found == tensors.end()) throw Error("The weights have no tensor {}.", inQuotes(name));
    if (found->second.shape.size() != dimensions) {
        throw Error("The tensor {} should have {}.", inQuotes(name), countOf(dimensions, "dimension"));
    }
    return found->second;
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
    if (mapped == nullptr || headerSize > size - lengthBytes) throw damaged("it has no safetensors header");
    const std::string_view data = std::string_view(mapped, size).substr(lengthBytes + headerSize);

    Tensors tensors;
    try {
        const Json header = Json::parse(std::string_view(mapped + lengthBytes, headerSize));
        for (const auto& [name, entry] : header.items()) {
            if (name == "__metadata__") continue;
            Tensor tensor{entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<size_t>>(), {}, file};
            const auto [begin, end] = entry.at("data_offsets").get<std::array<size_t, 2>>();
            auto expected = static_cast<double>(elementBytes(tensor.dtype));  // a double cannot overflow
            for (const size_t extent : tensor.shape) expected *= static_cast<double>(extent);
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

void writeSafetensors(const Tensors& tensors, const std::function<void(std::string_view)>& write) {
    // Widest types first, after a header padded to 8 bytes, so that every tensor is aligned once mapped.
    std::vector<const Tensors::value_type*> order;
    for (const auto& entry : tensors) order.push_back(&entry);
    std::ranges::stable_sort(order, std::greater(),
                             [](const auto* entry) { return elementBytes(entry->second.dtype); });

    Json header = Json::object();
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
