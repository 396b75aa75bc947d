#include "core/queries/knowledge/surprisal.h"

#include <cmath>

#include "core/base/text_reader.h"
#include "core/runs/sources.h"
#include "core/text/word_alignment.h"

namespace lexiscope {

Signature Surprisal::signature() {
    return {"surprisal",
            "Give the surprisal of each word of a text in bits, or its fit to reading times.",
            {CausalLm::capability},
            {runArgument(), {"TEXT", "The text to read.", false}},
            {textOption("file", "Read the text from this source instead."),
             textOption("reading-times",
                        "A table with the columns word and rt, such as Natural Stories' processed_wordinfo.tsv."),
             textOption("frequencies", "With --reading-times, the corpus in which word frequencies are counted.",
                        "builtin:dictionary"),
             encodingSetting(), epochOption()},
            {switchOption("csv", "Print the words as CSV, for R or pandas.")}};
}

Surprisal::Surprisal(QueryContext& context) {
    const Settings& options = context.options;
    if ((context.request.arguments.empty() ? 0 : 1) + (context.has("file") ? 1 : 0) +
            (context.has("reading-times") ? 1 : 0) !=
        1)
        throw UsageError("Give one of a text, --file SRC and --reading-times FILE.");
    const auto model = context.model<CausalLm>();
    const Path& workspace = context.cache.workspace();
    std::vector<Words> spaced;
    if (context.has("reading-times")) {
        timed = readReadingTimes(
            readTaskSource(workspace, options.text("reading-times"), options.text("encoding"), context.progress));
        for (const TimedText& text : timed) {
            Words& words = spaced.emplace_back();
            for (const std::string& word : text.words) words.push_back(words.empty() ? word : ' ' + word);
        }
    } else if (context.has("file")) {
        const Corpus corpus = readSource(workspace, options.text("file"), options.text("encoding"), context.progress);
        for (const std::string_view part : corpus.parts()) spaced.push_back(wordsWithSpaces(part));
    } else {
        spaced.push_back(wordsWithSpaces(context.argument()));
    }
    std::erase(spaced, Words());
    if (spaced.empty()) throw Error("The text has no words.");
    for (const Words& words : spaced) {
        const auto within = [&](std::string_view stage, double fraction) {
            context.progress.onReport(
                stage, (static_cast<double>(texts.size()) + fraction) / static_cast<double>(spaced.size()));
        };
        texts.push_back(surprisalOfWords(*model, words, {within, context.progress.stopRequested}));
    }
    if (!timed.empty())
        fit.emplace(timed, texts,
                    *context.cache.corpus(options.text("frequencies"), {{"tokenizer", "words"}}, context.progress));
}

Table Surprisal::table() const {
    Table result{{"Text", "Position", "Word", "Bits", "Tokens", "Unknown"}};
    if (!timed.empty()) result.columns.emplace_back("Milliseconds");
    const auto cellOf = [](double value, int decimals) {
        return std::isnan(value) ? Cell("") : Cell::real(value, decimals);
    };
    for (size_t text = 0; text < texts.size(); ++text) {
        for (size_t i = 0; i < texts[text].size(); ++i) {
            const WordSurprisal& word = texts[text][i];
            result.rows.push_back({Cell::integer(text + 1), Cell::integer(i + 1), word.word, cellOf(word.bits, 3),
                                   Cell::integer(word.tokens), Cell::integer(word.unknown ? 1 : 0)});
            if (!timed.empty()) result.rows.back().push_back(cellOf(timed[text].milliseconds[i], 1));
        }
    }
    return result;
}

Warnings Surprisal::warnings() const {
    size_t unknown = 0;
    for (const std::vector<WordSurprisal>& text : texts)
        unknown += std::ranges::count(text, true, &WordSurprisal::unknown);
    if (unknown == 0) return {};
    return {fmt::format("The model does not know {} of the text. {}", countOf(unknown, "word"),
                        fit ? "The fit leaves out each such word and the next."
                            : "Such a word gets the surprisal of <unk>, which is too low for it.")};
}

Report Surprisal::report(QueryContext& context) const {
    const Table all = table();
    Report out{{{"words", Json::array()}},
               context.options.flag("csv") ? all.toCsv()
               : fit                       ? fit->table().toText()
                                           : all.toText(),
               warnings()};
    for (const std::vector<WordSurprisal>& text : texts) {
        for (const auto& [word, bits, tokens, unknown] : text)
            out.json["words"].push_back({{"word", word}, {"bits", bits}, {"tokens", tokens}, {"unknown", unknown}});
    }
    if (const WordSurprisal& first = texts.front().front(); std::isnan(first.bits) && first.tokens > 0)
        out.remarks.emplace_back("This model reads nothing before a text, so the first word has no surprisal.");
    if (fit) out.json["fit"] = fit->json();
    return out;
}

}  // namespace lexiscope
