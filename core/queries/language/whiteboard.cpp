#include "core/queries/language/whiteboard.h"

#include "core/models/catalogue.h"
#include "core/runs/in_memory.h"
#include "core/runs/plan.h"

namespace lexiscope {

Signature Whiteboard::signature() {
    Declaration counting = only(familyNamed("ngram").declaration, {"order", "smoothing", "alpha", "discount"});
    return {
        "whiteboard",
        "Count a few typed lines, and print their n-gram or PPMI tables. No run is stored.",
        {},
        {{"LINES", "The text, with a sentence on each line."},
         {"TEXT", "For n-grams, a sentence to score; for PPMI, the words whose rows to show.", false}},
        Declaration{
            choiceOption("model", {"ngram", "ppmi"}, "What to count: n-grams, or words that are near each other."),
            countOption("window", 2, "For PPMI, the number of context words on either side.", 1, 10)} +
            withDefaults(std::move(counting), {{"order", 2}, {"smoothing", "mle"}, {"alpha", 0.5}, {"discount", 0.75}}),
        {NgramTable::cellOption(), topKOption()}};
}

Json Whiteboard::trainingSettings(const Settings& options) {
    const Family& family = familyNamed(options.text("model"));
    Json given = declaredAmong(family.declaration, options.json());
    if (given.value("smoothing", "") == "interpolation") {
        // There is no held-out text to fit the weights on, so each order and the uniform distribution get the same.
        const size_t terms = options.count("order") + 1;
        given["weights"] = join(Words(terms, fmt::format("{:.4f}", 1 / static_cast<double>(terms))), ",");
    }
    adoptSmallDefaults(family, given);
    return given;
}

Whiteboard::Whiteboard(QueryContext& context) {
    const std::string lines = context.argument();
    if (trimmed(lines).empty()) throw Error("Type or paste a few sentences, one on each line.");
    if (lines.size() > mostBytes)
        throw Error("The text has {}, and the whiteboard counts up to {}. Save it as a corpus, and train on that.",
                    formatBytes(lines.size()), formatBytes(mostBytes));
    const Family& family = familyNamed(context.options.text("model"));
    Corpus corpus = pastedCorpus("the whiteboard", lines);
    const Settings settings(
        family.declaration,
        withTextDefaults(trainingSettings(context.options), allowedAmong(family.declaration, corpus.textDefaults)));
    const auto indexed = std::make_shared<const IndexedCorpus>(std::move(corpus), TextSettings(settings));
    const std::shared_ptr<const Model> model = trainInMemory(family, indexed->text, settings);
    if (auto counted = std::dynamic_pointer_cast<const NgramLm>(model)) {
        ngrams.emplace(std::move(counted), context.argument(1));
    } else {
        cooccurrences.emplace(indexed, dynamic_cast<const WordVectors&>(*model),
                              dynamic_cast<const Counted&>(*model).recipe(), context.argument(1));
        cooccurrences->trainedWindow = settings.count("window");
    }
}

Report Whiteboard::report(QueryContext& context) const {
    return ngrams ? ngrams->report(context) : cooccurrences->report(context);
}

}  // namespace lexiscope
