#include "views/pages/attention/scene.h"

#include "core/queries/attention/head_metrics.h"
#include "views/widgets/task.h"

namespace lexiscope {

Scene::Scene(const Inquiry& inquiry, const Run& shown, const Words& texts, const Json& own)
    : run(shown),
      counts(headCounts(run)),
      query(valueOr(own, "query", -1)),
      key(valueOr(own, "key", -1)),
      position(valueOr(own, "place", -1)) {
    const auto existing = [&](const char* name) {
        Heads found;
        failureOf([&] { found = parseHeads(valueOr<std::string>(own, name, "")); });
        std::erase_if(found, [this](Head head) { return head.layer >= counts.layer || head.index >= counts.index; });
        return found;
    };
    ablated = existing("off");
    const Heads chosen = existing("head");
    map = {chosen.empty() ? Head{(counts.layer - 1) * 2 / 3, (counts.index - 1) * 5 / 6} : *chosen.begin(),
           MapChoice::scopeNamed(inquiry.choice("show")), inquiry.choice("unit") == "words",
           inquiry.choice("hide-special", false)};
    trace = inquiry.requestAbout({run}, texts,
                                 {{"off", headsText(ablated)}, {"epoch", std::max(-1.0, valueOr(own, "epoch", -1.0))}});
}

CardRequest Scene::mapRequest() const {
    CardRequest request = trace;
    request.given.update({{"layer", map.head.layer + 1},
                          {"head", map.head.index + 1},
                          {"words", map.words},
                          {"hide-special", map.hideSpecial}});
    if (map.scope != MapChoice::Scope::Head)
        request.given["show"] = MapChoice::scopeNames.at(static_cast<size_t>(map.scope));
    return request;
}

Scene::Focus Scene::focusIn(const AttentionMap& shown, const AttentionTrace& weights) const {
    const auto groupOf = [](const std::vector<TokenGroup>& groups, size_t token) -> size_t {
        return std::ranges::find_if(groups,
                                    [=](const TokenGroup& each) { return token >= each.first && token < each.end; }) -
               groups.begin();
    };
    const size_t row = groupOf(shown.queries, query);
    const size_t column = groupOf(shown.keys, key);
    if (row < shown.queries.size() && column < shown.keys.size()) return {row, column};
    Focus best{0, 0};
    float strongest = -2;
    for (size_t y = 0; y < shown.queries.size(); ++y) {
        if (row < shown.queries.size() && y != row) continue;
        for (size_t x = 0; x < shown.keys.size(); ++x) {
            const bool plain = (x != y || weights.isCross) && !weights.queries.tokens[shown.queries[y].first].special &&
                               !weights.keys.tokens[shown.keys[x].first].special;
            const float score = shown.row(y)[x] - (plain && shown.row(y)[x] > 0 ? 0.0F : 1.0F);
            if (score > strongest) best = {y, x};
            strongest = std::max(strongest, score);
        }
    }
    return best;
}

}  // namespace lexiscope
