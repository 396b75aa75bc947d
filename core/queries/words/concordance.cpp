#include "core/queries/words/concordance.h"

namespace lexiscope {

Signature WordLines::signature() {
    return {"concordance",
            "Show a word in the lines of the text that each run was trained on.",
            {},
            {{"WORD", "A word or a phrase."}, runsArgument(runArgument().help)},
            {topKOption()}};
}

WordLines::WordLines(QueryContext& context) {
    for (const Run& run : context.request.runs) {
        sources.emplace_back();
        if (!hasRunningText(run) && std::ranges::any_of(context.request.runs, hasRunningText)) continue;
        const auto text = context.cache.corpusOf(run, context.progress);
        sources.back() = {text->corpus.name, text->text.types.words.find(context.argument()),
                          findUses(*text, context.argument(), context.options.count("k"))};
    }
}

Report WordLines::report(QueryContext& /*context*/) const {
    Report out{Json::array()};
    for (const auto& [corpus, rank, lines] : sources) {
        out.json.push_back({{"corpus", corpus}, {"matches", lines.total}, {"uses", lines.table().toJson()}});
        if (!corpus.empty())
            out.text += fmt::format("{} in {}\n{}", countOf(lines.total, "use"), corpus, lines.table().toText());
    }
    return out;
}

}  // namespace lexiscope
