#include "core/queries/words/diff.h"

#include "core/eval/word_query.h"
#include "core/runs/seed_twins.h"

namespace lexiscope {
namespace {

std::optional<Run> twinAskedFor(QueryContext& context) {
    const std::vector<Run> all = listRuns(context.workspace());
    const Run* twin = seedTwinOf(context.run(), context.request.runs.at(1), all);
    return context.has("twin") || twin == nullptr ? context.runNamedBy("twin") : *twin;
}

ShuffledControl controlAskedFor(QueryContext& context) {
    for (const Run& run : context.request.runs)
        context.model<WordVectors>(run);  // This throws before anything is trained.
    const std::string wanted = context.has("epoch") ? "no" : context.options.text("control");
    return {context.workspace(), context.run(), context.request.runs.at(1),
            wanted == "auto"  ? ControlWanted::IfQuick
            : wanted == "yes" ? ControlWanted::Always
                              : ControlWanted::Never,
            context.progress};
}

void addWordDetail(QueryContext& context, const SpaceComparison& found, Report& out) {
    const auto vectors = context.model<WordVectors>();
    const std::string word(vectors->word(requireWord(*vectors, context.options.text("word"))));
    const auto index = found.indexOf(word);
    if (!index) throw Error("{} is not among the words compared. Lower --min-count or raise --words.", inQuotes(word));
    const auto lists = found.neighboursOf(*index);
    Json& own = out.json["word"] = {{"word", word},
                                    {"change", found.words[*index].change},
                                    {"shared", lists[0]},
                                    {"only_a", lists[1]},
                                    {"only_b", lists[2]}};
    out.text += fmt::format("\nNear {} in both: {}\nOnly in A: {}\nOnly in B: {}\n", inQuotes(word),
                            join(lists[0], ", "), join(lists[1], ", "), join(lists[2], ", "));
    for (size_t side = 0; side < 2; ++side) {
        const Run& run = context.request.runs[side];
        if (!hasRunningText(run)) continue;
        const Table lines = findUses(*context.cache.corpusOf(run, context.progress), word, 5).table();
        own[side == 0 ? "lines_a" : "lines_b"] = lines.toJson();
        out.text += fmt::format("\nIn the text of {}\n{}", run.name, lines.toText());
    }
}

}  // namespace

Signature SpaceDiff::signature() {
    return {"diff",
            "Rank the words that two runs share by how much their neighbours differ.",
            {WordVectors::capability},
            {runArgument(), {"OTHER", "The run to compare it with."}},
            {countOption("neighbors", 0, "How many neighbours to compare; 0 takes a tenth of the words, up to 100.", 0,
                         1000),
             countOption("min-count", 0, "The minimum count in both corpora; 0 takes 50, or less in a small corpus."),
             countOption("words", static_cast<int64_t>(SpaceComparison::Options().words),
                         "Compare at most this many of the most frequent words.", 3),
             textOption("twin", "RUN with another seed. Without this option, the workspace is searched for one."),
             choiceOption("control", {"auto", "yes", "no"},
                          "Whether to train both models again on their shuffled texts, to see how much change is "
                          "chance. auto does so if that is quick."),
             epochOption()},
            {topKOption(), textOption("word", "Also list this word's neighbours and its lines in both corpora.")}};
}

SpaceDiff::SpaceDiff(QueryContext& context)
    : twin(twinAskedFor(context)),
      control(controlAskedFor(context)),
      found(*context.model<WordVectors>(), *context.model<WordVectors>(context.request.runs.at(1)),
            twin ? context.model<WordVectors>(*twin).get() : nullptr,
            {context.options.count("neighbors"), context.options.count("min-count"), context.options.count("words")},
            control.spaces, context.progress) {}

Report SpaceDiff::report(QueryContext& context) const {
    const size_t rows = context.options.count("k");
    Report out{
        found.json(rows),
        fmt::format("A is {} and B is {}: {} seen at least {} in both.\n{}{}\n", context.run().name,
                    context.request.runs[1].name, countOf(found.words.size(), "word"),
                    countOf(found.options.minCount, "time"), found.table(rows).toText(), found.finding()),
        warningIfAny(control.note + (control.isPostponed ? " --control yes trains it, for the final snapshots." : ""))};
    out.json["twin"] = twin ? Json(twin->id) : Json();
    if (context.has("word")) addWordDetail(context, found, out);
    return out;
}

}  // namespace lexiscope
