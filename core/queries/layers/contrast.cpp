#include "core/queries/layers/contrast.h"

#include "core/eval/neighbours.h"
#include "core/eval/word_query.h"
#include "core/queries/layers/plain_senses.h"

namespace lexiscope {

Signature Contrast::signature() {
    return {"contrast",
            "Compare one word's static vector with its contextual embeddings in other runs.",
            {Contextual::capability, WordVectors::capability},
            {{"WORD", "The word."}, runsArgument("Static and contextual models.")},
            useOptions(plainSenses),
            {countOption("layer", -1, "Which layer, from 0; -1 or a layer that a model lacks is its top.", -1)}};
}

Contrast::Contrast(QueryContext& context) : uses(usesAskedFor(context, context.request.runs.back())) {
    for (const Run& run : context.request.runs) {
        context.progress.step("Reading the sentences",
                              static_cast<double>(views.size()) / static_cast<double>(context.request.runs.size()));
        View& view = views.emplace_back(View{run});
        if (hasCapability(run, Contextual::capability)) {
            view.contextual.emplace(*context.model<Contextual>(run), uses);
            while (view.maps.size() < view.contextual->layerShapes.size())
                view.maps.push_back(view.contextual->map(view.maps.size()));
            continue;
        }
        const auto vectors = context.model<WordVectors>(run);
        const WordId word = requireWord(*vectors, std::string(trimmed(context.argument())));
        for (const Neighbour& near : search(*vectors, {{{word, 1}}, {}}, {8}).best)
            view.neighbours.emplace_back(vectors->word(near.word));
    }
}

Words Contrast::senses() const {
    Words labels(uses.size());
    std::ranges::transform(uses, labels.begin(), &WordUse::sense);
    return labels;
}

Table Contrast::table(size_t layer) const {
    const size_t typed = std::min<size_t>(4, std::ranges::count_if(uses, &WordUse::typed));
    Table result{{"Run", "Layer", "Within senses", "Between senses"}};
    for (const View& view : views) {
        const WordUses::MeanCosines means = view.contextual ? view.contextual->meanCosines(view.layer(layer), senses())
                                                            : WordUses::MeanCosines{1, 1, NAN};
        result.rows.push_back({view.run.name,
                               view.contextual ? view.contextual->layerShapes[view.layer(layer)].name : "static",
                               Cell::real(means.within, 2), Cell::real(means.between, 2)});
    }
    for (size_t use = 0; use < typed; ++use) {
        for (size_t other = use + 1; other < typed; ++other) {
            result.columns.push_back(fmt::format("{} and {}", typedLabel(use), typedLabel(other)));
            for (size_t i = 0; i < views.size(); ++i)
                result.rows[i].push_back(Cell::real(views[i].cosine(layer, use, other), 2));
        }
    }
    return result;
}

Report Contrast::report(QueryContext& context) const {
    const auto layer = static_cast<size_t>(context.options.integer("layer"));
    Table listed{{"Use", "Sense", "Sentence"}};
    for (size_t i = 0; i < uses.size(); ++i)
        listed.rows.push_back(
            {uses[i].typed ? typedLabel(i) : "", uses[i].sense, uses[i].text(context.wantsJson ? SIZE_MAX : 7)});
    Report out;
    out.add("uses", listed);
    out.add("models", table(layer));
    for (size_t i = 0; const View& view : views) {
        Json& own = out.json["models"][i++];
        if (view.contextual) {
            for (const auto [x, y] : view.maps[view.layer(layer)].first) own["points"].push_back({x, y});
        } else {
            own["neighbors"] = view.neighbours;
            out.text += fmt::format("In {}, the nearest words are {}.\n", view.run.name, join(view.neighbours, ", "));
        }
    }
    return out;
}

}  // namespace lexiscope
