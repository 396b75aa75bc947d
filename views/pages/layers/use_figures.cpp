#include "views/pages/layers/use_figures.h"

#include <algorithm>
#include <cmath>

#include "core/base/strings.h"

namespace lexiscope {

UseData itemsOf(const std::vector<WordUse>& uses, const Words& senses) {
    Words names = senses;
    std::erase(names, "");
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::ranges::stable_sort(names, std::greater(),
                             [&](const std::string& name) { return std::ranges::count(senses, name); });
    UseData data;
    for (const std::string& name : names) data.groups << qString(name);
    for (size_t use = 0; use < uses.size(); ++use)
        data.items.push_back({qString(uses[use].text(10)), static_cast<int>(data.groups.indexOf(qString(senses[use]))),
                              qString(uses[use].typed ? typedLabel(use) : "")});
    return data;
}

QString meanCosinesText(const WordUses::MeanCosines& means, bool clustered) {
    QStringList parts;
    for (const auto& [name, cosine] : {std::pair{clustered ? "same cluster" : "same sense", means.within},
                                       {"different", means.between},
                                       {"random words", means.random}}) {
        if (!std::isnan(cosine))
            parts << qString(fmt::format("{} {:.2f}", name, cosine)).replace(' ', QChar::Nbsp).replace('-', u'−');
    }
    return parts.join(" · ");
}

}  // namespace lexiscope
