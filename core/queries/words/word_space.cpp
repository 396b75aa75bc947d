#include "core/queries/words/word_space.h"

#include "core/base/text_reader.h"
#include "core/queries/words/word_group.h"
#include "core/queries/words/word_scores.h"

namespace lexiscope {

WordSpace::WordSpace(QueryContext& context, const Run& run)
    : snapshots(context.snapshotOf(run)), vectors(context.cache.model<WordVectors>(run, snapshots.chosen().weights)) {
    const Position& position = snapshots.chosen().position;
    const bool final = run.status == Status::Finished && &snapshots.chosen() == &chosenSnapshot(snapshots.all);
    description = final ? fmt::format("{} × {}", countOf(vectors->size(), "word"), withCommas(vectors->dimension()))
                  : position.step == 0 ? "untrained: random vectors"
                                       : "after epoch " + epochName(position.epoch);
    if (run.isStarter() && !final) description += fmt::format(", top {} only", countOf(vectors->size(), "word"));
}

std::string queryOrExample(const WordVectors& vectors, const std::string& typed) {
    if (!trimmed(typed).empty()) return typed;
    if (vectors.find("king") && vectors.find("man") && vectors.find("woman")) return exampleAnalogy;
    return asQueryWord(vectors.word(exampleWord(vectors.vocabulary())));
}

Declaration methodOptions() {
    return {choiceOption("method", {methodName(Method::CosAdd), methodName(Method::CosMul)},
                         "How to score the answers to an analogy."),
            switchOption("keep-query-words", "Allow the query's own words as answers.")};
}

SearchOptions chosenSearch(const Settings& options, size_t count) {
    return {count, methodNamed(options.text("method")), options.flag("keep-query-words")};
}

Setting restrictionOption() {
    return countOption("restrict-vocab", usualRestriction,
                       "Use only this many of the most frequent words; 0 uses all.");
}

size_t chosenRestriction(const Settings& options) {
    return options.count("restrict-vocab") > 0 ? options.count("restrict-vocab") : SIZE_MAX;
}

Declaration listFileOptions() {
    return {textOption("list-file", "A file of words, between commas or on lines of their own."), encodingSetting()};
}

Words chosenWords(const QueryContext& context, const Words& typed) {
    Words words = typed.size() == 1 ? listedWords(typed[0]) : typed;
    if (context.has("list-file"))
        std::ranges::move(readWordList(context.options.text("list-file"), context.options.text("encoding")),
                          std::back_inserter(words));
    return words;
}

}  // namespace lexiscope
