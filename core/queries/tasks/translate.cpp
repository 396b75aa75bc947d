#include "core/queries/tasks/translate.h"

#include <cmath>

namespace lexiscope {

Setting beamOption() {
    return countOption("beam", 0, "The beam width; 0 is the run's own.", 0, 100);
}

Signature Translations::signature() {
    return {"translate",
            "Translate sentences.",
            {Translator::capability},
            {runArgument(), {"TEXT", "A sentence.", true, true}},
            {beamOption(), epochOption()}};
}

Translations::Translations(QueryContext& context) {
    const auto model = context.model<Translator>();
    for (const std::string& text : context.request.arguments) {
        const size_t count = tokensOf(text, model->textSettings()).size();
        if (count == 0) throw Error("A text has no words to translate.");
        if (count > Translator::longestText)
            throw Error("A text has {} tokens, and at most {} are translated at once. Give it sentence by sentence.",
                        count, Translator::longestText);
    }
    results = model->translate(context.request.arguments, context.options.count("beam"), context.progress);
}

Report Translations::report(QueryContext& /*context*/) const {
    Report out{{{"results", Json::array()}}};
    for (const auto& [words, logProbability] : results) {
        out.json["results"].push_back(
            {{"text", join(words, " ")}, {"tokens", words}, {"log10", logProbability / std::log(10)}});
        out.text += join(words, " ") + '\n';
    }
    return out;
}

}  // namespace lexiscope
