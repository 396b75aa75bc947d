#include "views/pages/attention/scene.h"

#include "core/queries/attention/head_metrics.h"
#include "views/widgets/task.h"

namespace lexiscope {

namespace {

/// Returns the first token that reaches an offset of letterOffset(), or -1.
int tokenAtOffset(const Encoding& encoding, int offset) {
    int found = -1;
    for (size_t token = 0; token < encoding.size() && offset >= 0; ++token) {
        const int own = letterOffset(encoding, token);
        if (own > offset) break;
        if (own >= 0) found = static_cast<int>(token);
    }
    return found;
}

}  // namespace

int letterOffset(const Encoding& encoding, size_t token) {
    int offset = 0;
    for (const Encoding::Token& earlier : std::span(encoding.tokens).first(token)) {
        if (!earlier.special) offset += static_cast<int>(qString(trimmed(earlier.spelling)).size());
    }
    return encoding.tokens.at(token).special ? -1 : offset;
}

Scene::Scene(const Inquiry& inquiry, const Run& shown, const Words& texts, const Json& own)
    : run(shown),
      counts(headCounts(run)),
      query(valueOr(own, "query", -1)),
      key(valueOr(own, "key", -1)),
      position(valueOr(own, "place", -1)),
      sharedQuery(inquiry.choice("query-at", -1)),
      sharedKey(inquiry.choice("key-at", -1)) {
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
    const size_t row = groupOf(shown.queries, query >= 0 ? query : tokenAtOffset(weights.queries, sharedQuery));
    const size_t column = groupOf(shown.keys, query >= 0 ? key : tokenAtOffset(weights.keys, sharedKey));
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

Scene::Focus Scene::tokensInFocus(const AttentionTrace& weights) const {
    const AttentionMap shown(weights, map);
    if (shown.weights.empty()) throw Error("There is no weight to explain.");
    const Focus cell = focusIn(shown, weights);
    Focus best{shown.queries[cell.query].first, shown.keys[cell.key].first};
    for (size_t y = best.query; y < shown.queries[cell.query].end; ++y) {
        for (size_t x = shown.keys[cell.key].first; x < shown.keys[cell.key].end; ++x) {
            if (weights.row(map.head, y)[x] > weights.row(map.head, best.query)[best.key]) best = {y, x};
        }
    }
    return best;
}

}  // namespace lexiscope
