#include "core/queries/words/word_watch.h"

#include "core/eval/neighbours.h"
#include "core/runs/models.h"
#include "core/store/snapshots.h"

namespace lexiscope {
namespace {

std::vector<std::string> wordsToWatch(const WordVectors& vectors, const std::string& typed) {
    std::vector<std::string> words;
    for (const std::string& word : listedWords(typed)) words.emplace_back(vectors.word(requireWord(vectors, word)));
    if (!words.empty()) return words;
    for (const char* example : {"king", "river", "red"}) {
        if (vectors.find(example)) words.emplace_back(example);
    }
    if (words.empty()) words.emplace_back(vectors.word(exampleWord(vectors.vocabulary())));
    return words;
}

}  // namespace

Table WordWatch::follow(Workspace& workspace, const Run& run, const std::string& words, const Progress& progress) {
    if (const std::string subject = run.id + words; std::exchange(subject_, subject) != subject) rows_.clear();
    const std::vector<StoredSnapshot> snapshots = listSnapshots(workspace, run.id);
    Table table{{"Epoch"}};
    for (auto snapshot = snapshots.rbegin(); snapshot != snapshots.rend(); ++snapshot) {
        if (!rows_.contains(snapshot->weights)) {
            progress.step("Loading snapshots",
                          static_cast<double>(table.rows.size()) / static_cast<double>(snapshots.size()));
            const auto vectors = requireCapability<WordVectors>(loadModel(workspace.file(snapshot->weights), run), run);
            columns_ = wordsToWatch(*vectors, words);
            std::vector<Cell> row;
            for (const std::string& word : columns_) {
                std::vector<std::string> nearest;
                for (const Neighbour& each :
                     search(*vectors, {{{requireWord(*vectors, word), 1}}, {}}, {.count = 3}).best) {
                    nearest.emplace_back(vectors->word(each.word));
                }
                row.emplace_back(join(nearest, ", "));
            }
            rows_[snapshot->weights] = std::move(row);
        }
        std::vector<Cell>& row = table.rows.emplace_back(rows_[snapshot->weights]);
        row.insert(row.begin(), Cell::figure(epochName(snapshot->position.epoch)));
    }
    table.columns.insert(table.columns.end(), columns_.begin(), columns_.end());
    return table;
}

}  // namespace lexiscope
