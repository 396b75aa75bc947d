#include "core/queries/attention/embed.h"

#include "core/eval/word_states.h"
#include "core/queries/attention/attention.h"

namespace lexiscope {

Signature Embedding::signature() {
    return {"embed",
            "Give each token's contextual embedding at every layer.",
            {Contextual::capability},
            textPairArguments(),
            {switchOption("words", "Give an embedding for each word of TEXT: the mean over its subword tokens."),
             epochOption()}};
}

Embedding::Embedding(QueryContext& context) {
    const auto model = context.model<Contextual>();
    const Encoding encoding = encodeArguments(context, *model);
    if (encoding.cut > 0) warnings = {encoding.notice()};
    names = encoding.each(&Encoding::Token::name);
    layers = model->layers(encoding);
    sentence = sentenceVector(layers.back(), model->pooling());
    if (!context.options.flag("words")) return;
    names = wordsOf(qString(context.argument()).toStdString());
    if (names.empty()) throw Error("The text has no words.");
    layers = WordStates(*model).of({&names, 1}, 1);
}

Report Embedding::report(QueryContext& context) const {
    Report out{.json = {{"tokens", names}}, .warnings = warnings, .compact = true};
    Table table{{"Token"}};
    for (const std::string& name : names) table.rows.push_back({name});
    for (const Matrix& layer : layers) {
        table.columns.push_back(std::to_string(table.columns.size() - 1));
        for (size_t row = 0; row < layer.rows(); ++row) table.rows[row].push_back(Cell::real(norm(layer.row(row)), 1));
        if (context.wantsJson)
            out.json["layers"].push_back(roundedRows({layer.data(), layer.rows() * layer.columns()}, layer.columns()));
    }
    out.json["sentence"] = roundedRows(sentence, sentence.size()).front();
    out.text = "The length of each token's vector, by layer. --json gives the vectors.\n" + table.toText();
    return out;
}

}  // namespace lexiscope
