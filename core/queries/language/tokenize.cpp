#include "core/queries/language/tokenize.h"

#include "core/api/word_vectors.h"

namespace lexiscope {

bool usesBytePairs(const Run& run) {
    return hasCapability(run, CausalLm::capability) && run.settings.value("tokenizer", "") == "bpe";
}

Signature Tokenization::signature() {
    return {"tokenize",
            "Split a text into tokens as a run does.",
            {CausalLm::capability, Contextual::capability, WordVectors::capability},
            {runArgument(), {"TEXT", "The text to split."}},
            {switchOption("explain", "For byte-pair encoding, also list the merges that build each word.")}};
}

Tokenization::Tokenization(QueryContext& context) {
    const Run& run = context.run();
    const std::string typed = context.argument();
    if (hasCapability(run, CausalLm::capability)) {
        const auto model = context.model<CausalLm>();
        const Lexicon& lexicon = model->lexicon();
        const LmText text = lexicon.encode(typed, false);
        // Only n-gram models read <s>. A network reads one stream, in which </s> alone separates sentences.
        const bool padded = lexicon.hasBos() && dynamic_cast<const NgramLm*>(model.get()) != nullptr;
        if (const auto first = lexicon.opening();
            first && lexicon.importedTokenizer() != nullptr && !lexicon.readsNoBos())
            tokens.emplace_back(lexicon.name(*first), first);
        for (size_t i = 0; i < text.tokens.size(); ++i) {
            const WordId id = text.tokens[i];
            if (padded && text.sentenceBefore(i).empty()) tokens.emplace_back(startSymbol, lexicon.start());
            tokens.emplace_back(lexicon.name(id), id < lexicon.size() ? std::optional(id) : std::nullopt);
        }
        if (context.options.flag("explain")) merges = traceMerges(model->lexicon(), typed);
    } else if (hasCapability(run, Contextual::capability)) {
        for (const Encoding::Token& token : context.model<Contextual>()->read(typed, {}, SIZE_MAX).tokens)
            tokens.emplace_back(token.name,
                                token.id != Encoding::Token::unlisted ? std::optional(token.id) : std::nullopt);
    } else {
        const auto vectors = context.model<WordVectors>();
        // Imported vectors come with no tokeniser, so their words are taken as written.
        const TokenizedText text =
            tokenize(qString(typed).toStdString(),
                     TextSettings::from(run.corpora.empty() ? Json{{"tokenizer", "whitespace"}} : run.settings));
        for (const WordId type : text.tokens)
            tokens.emplace_back(text.types.words[type], vectors->find(text.types.words[type]));
    }
}

Report Tokenization::report(QueryContext& /*context*/) const {
    Report out{{{"tokens", Json::array()}, {"ids", Json::array()}}};
    Table table{{"Token", "Id"}};
    for (const auto& [token, id] : tokens) {
        out.json["tokens"].push_back(token);
        out.json["ids"].push_back(id ? Json(*id) : Json());
        table.rows.push_back({token, id ? Cell::integer(*id) : Cell::figure("unknown")});
    }
    out.text = table.toText();
    if (merges) out.add("merges", mergesTable(*merges));
    return out;
}

}  // namespace lexiscope
