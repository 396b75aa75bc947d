#include "core/text/character_map.h"

#include <QtEndian>

#include "core/base/error.h"

namespace lexiscope {
namespace {

// A node packs its incoming byte, whether a rule ends there, and the offset of its children. A leaf has the top bit
// set, and its other bits hold the position of a replacement.
constexpr uint32_t leafBit = 1U << 31;
constexpr uint32_t endsRuleBit = 1U << 8;
constexpr uint32_t wideOffsetBit = 1U << 9;

uint32_t childOffset(uint32_t node) {
    return (node >> 10) << ((node & wideOffsetBit) != 0 ? 8 : 0);
}

}  // namespace

CharacterMap::CharacterMap(std::string_view blob) {
    constexpr size_t width = sizeof(uint32_t);
    const size_t bytes = blob.size() < width ? 0 : qFromLittleEndian<uint32_t>(blob.data());
    if (bytes < width || bytes > blob.size() - width) throw Error("its precompiled_charsmap is cut off or damaged");
    nodes_.resize(bytes / width);
    qFromLittleEndian<uint32_t>(blob.data() + width, static_cast<qsizetype>(nodes_.size()), nodes_.data());
    replacements_ = blob.substr(width + bytes);
}

std::optional<std::string_view> CharacterMap::find(std::string_view text) const {
    size_t place = childOffset(nodes_[0]);
    for (const char each : text) {
        const auto byte = static_cast<uint8_t>(each);
        place ^= byte;
        if (byte == 0 || place >= nodes_.size() || (nodes_[place] & (leafBit | 0xFF)) != byte) break;
        const uint32_t node = nodes_[place];
        place ^= childOffset(node);
        if ((node & endsRuleBit) == 0) continue;
        if (place >= nodes_.size() || (nodes_[place] & ~leafBit) > replacements_.size()) break;
        return replacements_.c_str() + (nodes_[place] & ~leafBit);
    }
    return std::nullopt;
}

}  // namespace lexiscope
