#include "views/pages/attention/scene.h"

#include "core/queries/attention/head_metrics.h"
#include "views/widgets/task.h"

namespace lexiscope {

Scene::Scene(std::shared_ptr<ModelCache> runs, std::shared_ptr<SharedPasses> shared, Run shown, const Json& own)
    : cache(std::move(runs)),
      passes(std::move(shared)),
      run(std::move(shown)),
      layers(run.settings.value("layers", 1)),
      heads(run.settings.value("heads", 1)),
      epoch(valueOr(own, "epoch", -1.0)),
      query(valueOr(own, "query", -1)),
      key(valueOr(own, "key", -1)),
      position(valueOr(own, "place", -1)) {
    const auto existing = [&](const char* name) {
        Heads found;
        failureOf([&] { found = parseHeads(valueOr<std::string>(own, name, "")); });
        std::erase_if(found, [this](Head head) { return head.layer >= layers || head.index >= heads; });
        return found;
    };
    off = existing("off");
    const Heads chosen = existing("head");
    map.head = chosen.empty() ? Head{(layers - 1) * 2 / 3, (heads - 1) * 5 / 6} : *chosen.begin();
}

Json Scene::traceKey() const {
    return {run.id, run.colour, run.weights, text, second, headsText(off), epoch};
}

Json Scene::mapKey() const {
    return {traceKey(), run.name, headsText({map.head}), map.scope, map.words, map.hideSpecial, query, key};
}

Scene::Seen Scene::see() const {
    Workspace workspace(cache->workspace());
    Seen seen{listSnapshots(workspace, run.id)};
    if (seen.snapshots.empty()) throw Error("{} has no snapshot.", inQuotes(run.name));
    seen.snapshot = snapshotAt(seen.snapshots, epoch < 0 ? std::nullopt : std::optional(epoch));
    seen.model = cache->model<Attention>(run, seen.snapshots[seen.snapshot].weights);
    seen.trace = passes->traces.get(toText(traceKey()) + seen.snapshots[seen.snapshot].weights, [&] {
        const std::lock_guard lock(SharedPasses::turn);
        return std::make_shared<AttentionTrace>(
            seen.model->attend(seen.model->read(text, second, seen.model->limit()), off));
    });
    return seen;
}

Scene::Focus Scene::focusIn(const AttentionMap& shown, const AttentionTrace& trace) const {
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
            const bool plain = (x != y || trace.across) && !trace.queries.tokens[shown.queries[y].first].special &&
                               !trace.keys.tokens[shown.keys[x].first].special;
            const float worth = shown.row(y)[x] - (plain && shown.row(y)[x] > 0 ? 0.0F : 1.0F);
            if (worth > strongest) best = {y, x};
            strongest = std::max(strongest, worth);
        }
    }
    return best;
}

}  // namespace lexiscope
