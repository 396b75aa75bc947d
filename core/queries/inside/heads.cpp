#include "core/queries/inside/heads.h"

#include <numeric>

#include "core/base/text_reader.h"
#include "core/runs/sources.h"

namespace lexiscope {

Signature HeadFinder::signature() {
    return {
        "heads",
        "Rank a transformer's heads as induction, previous-token or duplicate-token heads, or by syntax.",
        {Patchable::capability},
        {runArgument()},
        {choiceOption("score", {RepeatScores::names.begin(), RepeatScores::names.end()},
                      "The kind of head to look for, on random tokens that are repeated."),
         countOption("seed", 1, "The seed of the random tokens.", 0, UINT32_MAX),
         switchOption("over-snapshots", "Also score the heads at every snapshot of the run."),
         textOption("treebank", "A CoNLL-U file. Heads are scored by how often they attend along its dependencies."),
         countOption("sentences", 500, "How many of the treebank's sentences to read; 0 reads all."), encodingSetting(),
         epochOption()},
        {textOption("relation", "The dependency relation to rank the heads by, such as det or obj.",
                    RelationScores::all)}};
}

HeadFinder::HeadFinder(QueryContext& context) {
    const Settings& options = context.options;
    context.model<Patchable>();
    const auto model = context.model<Attention>();
    shape = model->shape();
    if (!options.text("treebank").empty()) {
        if (context.has("score") || options.flag("over-snapshots"))
            throw UsageError("--treebank goes with neither --score nor --over-snapshots.");
        std::vector<TreeSentence> sentences = readTreebank(readTaskSource(
            context.cache.workspace(), options.text("treebank"), options.text("encoding"), context.progress));
        const size_t total = sentences.size();
        if (options.count("sentences") > 0 && total > options.count("sentences")) {
            // A treebank is in the order of its documents, so its first sentences would all be of one genre.
            Random(1).shuffle(sentences);
            sentences.resize(options.count("sentences"));
        }
        const RelationScores& found = treebank.emplace(*model, sentences, context.progress);
        if (found.relations.empty()) throw Error("This model can read none of the treebank's sentences whole.");
        notice = fmt::format("The scores are from {} of the treebank's {}.",
                             withCommas(sentences.size() - found.skipped), countOf(total, "sentence"));
        if (found.skipped > 0)
            notice += fmt::format(" The model cannot read {} more whole.", withCommas(found.skipped));
        return;
    }
    repeats.emplace(*model, options.text("score"), options.count("seed"), context.progress);
    if (!options.flag("over-snapshots")) return;
    const std::vector<StoredSnapshot> snapshots = context.snapshotOf(context.run()).all;
    for (const StoredSnapshot& snapshot : snapshots) {
        context.progress.step("Reading the snapshots",
                              static_cast<double>(history.size()) / static_cast<double>(snapshots.size()));
        const auto then = context.cache.model<Attention>(context.run(), snapshot.weights);
        history.push_back({snapshot.position, then == model
                                                  ? repeats->byHead
                                                  : RepeatScores(*then, options.text("score"), options.count("seed"),
                                                                 {.stopRequested = context.progress.stopRequested})
                                                        .byHead});
    }
}

HeadFinder::Ranking HeadFinder::ranking(const std::string& relation) const {
    if (repeats) return {repeats->byHead, repeats->even, "even attention"};
    const auto found = treebank.value().relations.find(relation);
    if (found == treebank.value().relations.end())
        throw Error("These sentences have no relation {}. They have {}.", inQuotes(relation),
                    join(relationNames(), ", "));
    const auto [offset, accuracy] = found->second.baseline();
    Ranking result{{}, accuracy, fmt::format("a fixed offset of {:+}", offset), relation};
    while (result.byHead.size() < found->second.hits.size())
        result.byHead.push_back(found->second.bestFor(result.byHead.size()).accuracy);
    return result;
}

std::vector<size_t> HeadFinder::bestFirst(const Ranking& ranking) {
    std::vector<size_t> order(ranking.byHead.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t head) { return ranking.byHead[head]; });
    return order;
}

Words HeadFinder::relationNames() const {
    const auto& relations = treebank.value().relations;
    Words names;
    for (const auto& entry : relations) names.push_back(entry.first);
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return relations.at(name).count; });
    return names;
}

Table HeadFinder::relationTable() const {
    Table table{{"Relation", "Count", "Best head", "Attends to", "Accuracy", "Offset", "Baseline"}};
    for (const std::string& name : relationNames()) {
        const RelationScores::Relation& relation = treebank.value().relations.at(name);
        const size_t head = bestFirst(ranking(name)).front();
        const auto [offset, baseline] = relation.baseline();
        table.rows.push_back({name, Cell::integer(relation.count), headName(headAt(head)),
                              relation.bestFor(head).fromDependent ? "head word" : "dependent",
                              Cell::real(relation.bestFor(head).accuracy, 3),
                              Cell::real(static_cast<double>(offset), 0), Cell::real(baseline, 3)});
    }
    return table;
}

Table HeadFinder::historyTable() const {
    Table table{{"Step", "Layer", "Head", "Score"}};
    for (const auto& [position, byHead] : history) {
        for (size_t i = 0; i < byHead.size(); ++i)
            table.rows.push_back({Cell::integer(position.step), Cell::integer(headAt(i).layer + 1),
                                  Cell::integer(headAt(i).index + 1), Cell::real(byHead[i], 3)});
    }
    return table;
}

Report HeadFinder::report(QueryContext& context) const {
    if (repeats && context.has("relation")) throw UsageError("--relation needs --treebank.");
    const Ranking found = ranking(context.options.text("relation"));
    Table table{{"Layer", "Head", "Score"}};
    for (const size_t i : bestFirst(found))
        table.rows.push_back(
            {Cell::integer(headAt(i).layer + 1), Cell::integer(headAt(i).index + 1), Cell::real(found.byHead[i], 3)});
    Report out{{{"baseline", found.baseline}},
               fmt::format("The baseline, {}, scores {:.3f}.\n", found.baselineName, found.baseline),
               {},
               warningIfAny(notice)};
    out.add("results", table);
    if (treebank) out.add("relations", relationTable());
    if (!history.empty()) out.add("snapshots", historyTable());
    return out;
}

}  // namespace lexiscope
