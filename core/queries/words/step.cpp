#include "core/queries/words/step.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/queries/words/word_group.h"

namespace lexiscope {
namespace {

/// Returns a few in-vocabulary words around a use of `word` in the corpus, and its position among them.
std::pair<std::vector<WordId>, size_t> sentenceWith(const TokenizedText& text, WordId word, size_t known) {
    std::pair<std::vector<WordId>, size_t> best;
    for (size_t begin = 0; const size_t end : text.sentenceEnds) {
        const auto own = std::span(text.tokens).subspan(begin, end - begin);
        begin = end;
        if (std::ranges::find(own, word) == own.end()) continue;
        std::vector<WordId> sentence;
        std::ranges::copy_if(own, std::back_inserter(sentence), [&](WordId token) { return token < known; });
        const ptrdiff_t position = std::ranges::find(sentence, word) - sentence.begin();
        const ptrdiff_t first = std::max<ptrdiff_t>(0, position - 7);
        const ptrdiff_t last = std::min(std::ssize(sentence), position + 8);
        if (last - first > std::ssize(best.first))
            best = {{sentence.begin() + first, sentence.begin() + last}, static_cast<size_t>(position - first)};
        if (best.first.size() >= 8) break;
    }
    return best;
}

}  // namespace

UpdateSteps::UpdateSteps(QueryContext& context) {
    if (context.run().isStarter())
        throw Error(
            "A starter model comes without the text and the output embeddings that an update needs. Train your own.");
    const auto corpus = context.trainingText();
    const auto vectors = context.modelWithState<WordVectors>();
    const auto model = context.modelWithState<Stepwise>();
    const std::string text = context.argument();
    std::vector<WordId> sentence;
    const std::vector<std::string> tokens = tokensOf(text, corpus->settings);
    if (tokens.size() < 2 || vectors->find(text)) {
        std::tie(sentence, centre) = sentenceWith(corpus->text, wordsMeant(*vectors, text).front(), vectors->size());
    } else {
        for (const std::string& token : tokens) {
            const auto word = vectors->find(token);
            word ? sentence.push_back(*word) : unknown.push_back(token);
        }
        centre = sentence.size() / 2;
    }
    if (sentence.size() < 2) throw Error("An update needs a sentence with two words of the vocabulary.");
    for (const WordId word : sentence) words.emplace_back(vectors->word(word));
    if (context.options.count("place") > 0) centre = context.options.count("place") - 1;
    if (centre >= words.size()) throw UsageError("The sentence has only {}.", countOf(words.size(), "known word"));
    pair = context.options.count("pair") - 1;
    update = model->update(sentence, centre, pair, context.options.count("seed"));
    pair %= pairs();
    context.request.given.update({{"place", centre + 1}, {"pair", pair + 1}});
}

std::string UpdateSteps::setting() const {
    const std::string target = inQuotes(words[update.target]);
    const std::string left =
        unknown.empty() ? "" : fmt::format(" Not in the vocabulary, and passed over: {}.", listSome(unknown));
    if (!isSkipGram())
        return fmt::format("The mean of {} predicts the centre word, {}.{}",
                           countOf(update.window.size(), "context word"), target, left);
    return fmt::format("Prediction {} of {}: the centre word {} predicts the context word {}.{}", pair + 1, pairs(),
                       inQuotes(words[centre]), target, left);
}

Equation UpdateSteps::equation() const {
    const auto real = [](double value) { return Cell::real(value, 3).text; };
    const Stepwise::Update::BinaryPrediction& first = update.predictions.at(0);
    const std::string model = isSkipGram() ? "skip-gram-" : "cbow-";
    if (update.objective == "softmax" || update.objective == "hierarchical")
        return {model + update.objective, {Cell::significant(std::exp(-update.loss), 3).text, real(update.loss)}};
    // The true pair comes first, so the rest of the loss is that of the noise words.
    return {model + update.objective,
            {real(first.score - first.offset), real(update.loss + std::log(first.probability)), real(update.loss)}};
}

std::string UpdateSteps::rule() const {
    const std::string& objective = update.objective;
    return fmt::format("score = input · output;  p = {};  error = wanted − p",
                       objective == "softmax"        ? "softmax over all words' scores"
                       : objective == "nce"          ? "σ(score − offset), with offset = log(k V P(noise))"
                       : objective == "hierarchical" ? "σ(score), the probability of turning left in the Huffman tree"
                                                     : "σ(score)");
}

std::string UpdateSteps::outcome() const {
    return fmt::format("Each vector moves by {} × error × its partner. The loss goes from {:.4f} to {:.4f}.",
                       update.rate, update.loss, update.lossAfter);
}

std::span<const Stepwise::Update::BinaryPrediction> UpdateSteps::predictions() const {
    return std::span(update.predictions)
        .first(std::min<size_t>(update.predictions.size(), update.objective == "softmax" ? 8 : SIZE_MAX));
}

Table UpdateSteps::questionTable() const {
    Table table{{"Role", "Output", "Score", "Offset", "p", "Wanted", "Error", "p after"}};
    for (const auto& each : predictions()) {
        table.rows.push_back({each.role, each.output.name, Cell::real(each.score, 3), Cell::real(each.offset, 3),
                              Cell::real(each.probability, 3), Cell::real(each.label, 0),
                              Cell::real(each.label - each.probability, 3), Cell::real(each.probabilityAfter, 3)});
    }
    if (update.objective != "nce") table.eraseColumn("Offset");
    return table;
}

std::vector<Stepwise::Update::VectorChange> UpdateSteps::moved() const {
    std::vector<Stepwise::Update::VectorChange> all = update.inputs;
    std::ranges::transform(predictions(), std::back_inserter(all), &Stepwise::Update::BinaryPrediction::output);
    return all;
}

Report UpdateSteps::report(QueryContext& /*context*/) const {
    Json result{{"words", words},
                {"centre", centre},
                {"window", update.window},
                {"predictors", update.predictors},
                {"target", update.target},
                {"objective", update.objective},
                {"rate", update.rate},
                {"loss", update.loss},
                {"loss_after", update.lossAfter},
                {"inputs", Json::array()},
                {"outputs", questionTable().toJson()}};
    for (const auto& [name, before, after] : update.inputs)
        result["inputs"].push_back({{"word", name}, {"before", before}, {"after", after}});
    for (size_t i = 0; const auto& each : predictions())
        result["outputs"][i++].update({{"before", each.output.before}, {"after", each.output.after}});

    Table vectors{{"Vector", "Before", "After"}};
    const auto start = [](const Vector& vector) {
        return fmt::format("{:7.4f}{}", fmt::join(std::span(vector).first(std::min<size_t>(4, vector.size())), " "),
                           vector.size() > 4 ? " …" : "");
    };
    for (const auto& [name, before, after] : moved())
        vectors.rows.push_back(
            {(vectors.rows.size() < update.inputs.size() ? "input " : "output ") + name, start(before), start(after)});
    return {std::move(result), fmt::format("{}\n{}\n\n{}\n{}\n{}\n{}", join(words, " "), setting(), rule(),
                                           questionTable().toText(), outcome(), vectors.toText())};
}

Signature UpdateSteps::signature() {
    return {"step",
            "Work through one gradient step of skip-gram or CBOW. The run does not change.",
            {Stepwise::capability},
            {runArgument(), {"TEXT", "A sentence, or a word for which to find one.", false}},
            {countOption("place", 0, "The position of the centre word, from 1 among the known words; 0 chooses one."),
             countOption("pair", 1, "In skip-gram, which context word is paired with the centre word.", 1),
             countOption("seed", 1, "The random seed for the negative samples.", 0, UINT32_MAX)}};
}

}  // namespace lexiscope
