#include "core/models/hf/tensor_layout.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/base/strings.h"

namespace lexiscope::neural {

std::vector<std::string> hfNames(const std::string& ours, const HfArchitecture& architecture) {
    static const QRegularExpression number(R"((?<=^h\.)\d+)");
    const QString layer = number.match(qString(ours)).captured();
    const std::string general = qString(ours).replace(number, "#").toStdString();
    const auto found =
        std::ranges::find_if(architecture.tensors, [&](const auto& each) { return general.starts_with(each.first); });
    if (found == architecture.tensors.end()) return {ours};
    std::vector<std::string> names;
    for (QString name : qString(found->second).split('|'))
        names.push_back(name.replace('#', layer).toStdString() + general.substr(found->first.size()));
    return names;
}

size_t skippedPositions(const Json& config, const HfArchitecture& architecture) {
    return architecture.positionsFollowPadding
               ? 1 + std::clamp<int64_t>(valueOr<int64_t>(config, "pad_token_id", 1), 0, 100000)
               : 0;
}

TensorLayout::TensorLayout(const nn::Parameters::Entry& entry, const HfArchitecture& architecture,
                           const TransformerConfig& config)
    : transposed(architecture.transposesLinear && entry.use == nn::Parameters::Use::Matmul) {
    const std::vector<std::string> names = hfNames(entry.name, architecture);
    const bool isQkv = entry.name.find(".c_attn.") != std::string::npos;
    const bool isFlat = entry.isVector || entry.name.ends_with(".bias");
    for (size_t i = 0; i < names.size(); ++i) {
        const size_t rows = isQkv && names.size() == 3
                                ? config.qkvWidths().at(i)
                                : (isFlat ? entry.rows * entry.columns : entry.rows) / names.size();
        parts.push_back({names[i], isFlat       ? std::vector{rows}
                                   : transposed ? std::vector{entry.columns, rows}
                                                : std::vector{rows, entry.columns}});
    }
    if (entry.name == "position_bias.weight") parts.front().shape = {positionBuckets, config.heads};
    for (size_t i = 0; isQkv && architecture.interleavesHeads && i < 3 * config.heads; ++i)
        order.push_back(i % config.heads * 3 + i / config.heads);
}

}  // namespace lexiscope::neural
