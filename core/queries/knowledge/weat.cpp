#include "core/queries/knowledge/weat.h"

#include "core/base/text_reader.h"
#include "core/runs/seed_twins.h"
#include "core/runs/seeds.h"

namespace lexiscope {
namespace {

AssociationLists chosenAssociationLists(const QueryContext& context) {
    const auto typed = std::ranges::count_if(Weat::listOptions, [&](const char* name) { return context.has(name); });
    if (typed != (context.argument().empty() ? 4 : 0))
        throw UsageError(
            "Give a file of word lists, or else all of --targets-x, --targets-y, --attributes-a and --attributes-b.");
    if (typed == 0) return readAssociationLists(readCorpus(context.argument(), context.options.text("encoding")));
    AssociationLists lists;
    for (size_t i = 0; i < lists.size(); ++i)
        lists.at(i) = parseNamedWords(context.options.text(Weat::listOptions.at(i)), associationListNames.at(i));
    return lists;
}

}  // namespace

Signature Weat::signature() {
    return {"weat",
            "Test whether word vectors associate two lists of target words with two lists of attributes (WEAT).",
            {WordVectors::capability},
            {runArgument(),
             {"FILE", "The four lists: as lines such as “flowers: rose, tulip”, as columns, or as JSON.", false}},
            {textOption(listOptions[0], "In place of a file: the first targets, as in “flowers: rose, tulip”."),
             textOption(listOptions[1], "The second targets."), textOption(listOptions[2], "The first attributes."),
             textOption(listOptions[3], "The second attributes."), encodingSetting(), epochOption()}};
}

Weat::Weat(QueryContext& context) : lists(chosenAssociationLists(context)), test(*context.model<WordVectors>(), lists) {
    if (context.has("epoch") || context.run().status != Status::Finished) return;
    std::vector<Run> others = listRuns(context.workspace());
    while (const Run* twin = seedTwinOf(context.run(), context.run(), others)) {
        context.progress.step("Testing the other seeds", 0);
        if (overSeeds.empty()) overSeeds.push_back(test.effectSize);
        overSeeds.push_back(AssociationTest(*context.cache.model<WordVectors>(*twin), lists).effectSize);
        others.erase(others.begin() + (twin - others.data()));
    }
}

Table Weat::summary() const {
    const Spread spread = Spread::of(overSeeds);
    return {{"Effect size", "p-value", "Missing words", "Over seeds"},
            {{Cell::real(test.effectSize, 2), Cell::significant(test.pValue, 2), Cell::integer(test.missing.size()),
              overSeeds.empty() ? "one seed"
                                : fmt::format("{:.2f} to {:.2f} in {}", spread.least, spread.most,
                                              countOf(overSeeds.size(), "run"))}}};
}

Table Weat::table() const {
    Table result{{"Word", "List", "Association"}};
    for (size_t list = 0; list < test.targets.size(); ++list) {
        for (const auto& [word, association] : test.targets.at(list))
            result.rows.push_back({word, lists.at(list).name, Cell::real(association, 3)});
    }
    return result;
}

Warnings Weat::warnings() const {
    return warningIfAny(test.missing.empty() ? ""
                                             : fmt::format("The test leaves out words that have no vector: {}.",
                                                           listSome(test.missing)));
}

Report Weat::report(QueryContext& /*context*/) const {
    Report out{
        {{"effect_size", test.effectSize},
         {"p_value", test.pValue},
         {"missing", test.missing},
         {"permutations", test.permutations},
         {"exact", test.exact},
         {"effect_sizes_over_seeds", overSeeds}},
        fmt::format(
            "{}A positive effect puts {} nearer to {}, and {} nearer to {}. The p-value is one-sided, over {} {}.\n",
            summary().toText(), inQuotes(lists[0].name), inQuotes(lists[2].name), inQuotes(lists[1].name),
            inQuotes(lists[3].name), test.exact ? "all" : "a sample of", countOf(test.permutations, "permutation")),
        warnings()};
    out.add("words", table());
    return out;
}

}  // namespace lexiscope
