#include "core/queries/words/watch.h"

#include "core/eval/neighbours.h"

namespace lexiscope {
namespace {

/// Returns a table of one row. If no words are typed, some examples are chosen. A starter's earlier
/// snapshots lack its rarer words.
Table nearestToWatched(const WordVectors& vectors, const std::string& typed, bool hasAllWords) {
    Table table{{}, {{}}};
    for (const std::string& word : listedWords(typed))
        table.columns.emplace_back(hasAllWords || vectors.find(word) ? vectors.word(requireWord(vectors, word)) : word);
    for (const std::string& example : table.columns.empty() ? Words{"king", "river", "red"} : Words()) {
        if (vectors.find(example)) table.columns.push_back(example);
    }
    if (table.columns.empty()) table.columns.emplace_back(vectors.word(exampleWord(vectors.vocabulary())));
    for (const std::string& word : table.columns) {
        if (!hasAllWords && !vectors.find(word)) {
            table.rows[0].emplace_back("(not kept)");
            continue;
        }
        Words nearest;
        for (const Neighbour& each : search(vectors, {{{requireWord(vectors, word), 1}}, {}}, {.count = 3}).best)
            nearest.emplace_back(vectors.word(each.word));
        table.rows[0].emplace_back(join(nearest, ", "));
    }
    return table;
}

}  // namespace

Signature WordWatch::signature() {
    return {"watch",
            "List some words' nearest neighbours at every snapshot.",
            {WordVectors::capability},
            {runArgument(), {"WORDS", "Words separated by commas or spaces.", false}}};
}

WordWatch::WordWatch(QueryContext& context) {
    // The rows are remembered, so that following a run as it trains loads each snapshot once.
    static RecentCache<Table> rows(2000);
    const Run& run = context.run();
    const std::vector<StoredSnapshot> snapshots = listSnapshots(context.workspace(), run.id);
    for (auto snapshot = snapshots.rbegin(); snapshot != snapshots.rend(); ++snapshot) {
        context.progress.step("Loading snapshots",
                              static_cast<double>(table.rows.size()) / static_cast<double>(snapshots.size()));
        const auto own = rows.get(run.id + snapshot->weights + context.argument(), [&] {
            const auto vectors =
                requireCapability<WordVectors>(loadModel(context.workspace().file(snapshot->weights), run), run);
            return std::make_shared<Table>(
                nearestToWatched(*vectors, context.argument(), !run.isStarter() || snapshot == snapshots.rbegin()));
        });
        if (table.rows.empty()) table.columns.insert(table.columns.end(), own->columns.begin(), own->columns.end());
        std::vector<Cell>& row = table.rows.emplace_back(own->rows[0]);
        row.insert(row.begin(), Cell::figure(epochName(snapshot->position.epoch)));
    }
}

Report WordWatch::report(QueryContext& /*context*/) const {
    Json list = Json::array();
    for (const std::vector<Cell>& row : table.rows) {
        Json& entry = list.emplace_back(Json{{"epoch", Json::parse(row[0].exact)}});
        for (size_t i = 1; i < row.size(); ++i) entry["nearest"][table.columns[i]] = row[i].text;
    }
    return {list, table.toText()};
}

}  // namespace lexiscope
