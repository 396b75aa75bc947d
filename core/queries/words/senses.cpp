#include "core/queries/words/senses.h"

#include "core/queries/words/word_group.h"

namespace lexiscope {

Signature WordSenses::signature() {
    return {"senses",
            "List the neighbours of each sense of a word.",
            {Senses::capability},
            {runArgument(), {"WORD", "One word of the run's vocabulary."}},
            {topKOption(), epochOption()}};
}

WordSenses::WordSenses(QueryContext& context) {
    const auto model = context.model<Senses>();
    vectors = context.model<WordVectors>();
    const std::string typed = context.argument();
    const std::string example = trimmed(typed).empty() && vectors->find("bank") ? "bank" : typed;
    const WordId id = context.request.exploring ? wordsMeant(*vectors, example).front() : requireWord(*vectors, typed);
    word = vectors->word(id);
    context.request.arguments = {word};
    senses = model->sensesOf(id, context.options.count("k"));
}

Report WordSenses::report(QueryContext& /*context*/) const {
    Json list = Json::array();
    Table table{{"Sense", "Share", "Nearest"}};
    for (const auto& [share, nearest] : senses) {
        Json& own = list.emplace_back(Json{{"share", share}, {"results", Json::array()}});
        Words names;
        for (const auto [other, cosine] : nearest)
            own["results"].push_back({{"word", names.emplace_back(vectors->word(other))}, {"score", cosine}});
        table.rows.push_back({Cell::integer(list.size()), Cell::figure(formatPercent(share)), join(names, ", ")});
    }
    return {{{"senses", list}}, table.toText()};
}

}  // namespace lexiscope
