#include "core/queries/compare/reach.h"

#include <set>

#include "core/base/text_reader.h"
#include "core/eval/perplexity.h"
#include "core/runs/base_text.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

/// Returns the first words of a text and their number. In text without spaces, twenty bytes count as a word.
std::pair<std::string, size_t> openingWords(std::string_view text, size_t wanted) {
    size_t words = 0;
    size_t end = 0;
    for (size_t length = 0; end < text.size() && words < wanted; ++end) {
        length = isAsciiSpace(text[end]) ? 0 : length + 1;
        const bool last = end + 1 == text.size() || isAsciiSpace(text[end + 1]);
        if (length == 0 || (!last && (length < 20 || (text[end + 1] & 0xC0) == 0x80))) continue;
        ++words;
        length = 0;
    }
    return {std::string(text.substr(0, end)), words};
}

Corpus firstHeldOutText(Workspace& workspace, const std::vector<Run>& runs) {
    for (const Run& run : runs) {
        if (auto text = heldOutText(workspace, run)) return std::move(*text);
    }
    throw Error("None of these runs has held-out text. Choose a text to score them on.");
}

}  // namespace

Signature ContextReport::signature() {
    return {
        "reach",
        "Give perplexity against the length of the context that each model may see.",
        {CausalLm::capability},
        {runsArgument("Language models.")},
        {textOption("corpus", "The text to score; by default, the end of the first run's validation text."),
         countOption("sample-words", 0, "Score this many words from the start of the text; 0 suits the models' size."),
         countOption("longest", 64, "The longest context.", 1, 4096), encodingSetting()}};
}

ContextReport::ContextReport(QueryContext& context) {
    const std::vector<Run>& runs = context.request.runs;
    const Progress& progress = context.progress;
    Workspace& workspace = context.workspace();
    const Settings& options = context.options;
    const std::string source = options.text("corpus");
    const Corpus corpus = source.empty() ? firstHeldOutText(workspace, runs)
                                         : readSource(workspace.folder(), source, options.text("encoding"), progress);
    const bool large = std::ranges::any_of(runs, [](const Run& run) { return run.summary.parameters > 30'000'000; });
    const bool spelt =
        std::ranges::any_of(runs, [](const Run& run) { return run.settings.value("tokenizer", "") == "chars"; });
    const size_t asked = options.count("sample-words");
    const auto [sample, words] = openingWords(corpus.text, asked > 0 ? asked : (large ? 150 : (spelt ? 600 : 3000)));
    text = fmt::format("the first {} of {}", countOf(words, "word"), inQuotes(corpus.name));
    for (const Run& run : runs) {
        const auto model = context.model<CausalLm>(run);
        if (!model->isNormalised())
            throw Error("{} gives scores, not probabilities, so it has no perplexity.", inQuotes(run.name));
        const LmText tokens = model->lexicon().encodeCorpus(sample, {});
        Row& row = rows.emplace_back(Row{run, model->lexicon().fingerprint(), model->lexicon().describe(), {}});
        const size_t longest = std::min(options.count("longest"), std::max<size_t>(1, model->reach()));
        for (size_t seen = 1; row.points.empty() || row.points.back().context < longest;
             seen = std::min(2 * seen, longest)) {
            const Progress part{[&](std::string_view, double fraction) {
                                    const double done =
                                        (1 + fraction) * static_cast<double>(seen) / static_cast<double>(2 * longest);
                                    progress.onReport("Scoring", (static_cast<double>(rows.size() - 1) + done) /
                                                                     static_cast<double>(runs.size()));
                                },
                                progress.stopRequested};
            const auto narrowed = model->withContext(seen, 1);
            row.points.push_back({seen, measurePerplexity(narrowed ? *narrowed : *model, tokens, part).value()});
        }
    }
}

size_t ContextReport::Row::enough() const {
    const double least = std::ranges::min(points, {}, &Point::perplexity).perplexity;
    const auto found =
        std::ranges::find_if(points, [least](const Point& point) { return point.perplexity <= 1.02 * least; });
    return (found != points.end() ? *found : points.back()).context;
}

Table ContextReport::table() const {
    std::set<size_t> contexts;
    for (const Row& row : rows) {
        for (const Point& point : row.points) contexts.insert(point.context);
    }
    Table result{{"Run", "Enough"}};
    for (const size_t context : contexts) result.columns.push_back(fmt::format("Last {}", context));
    for (const Row& row : rows) {
        result.rows.push_back({row.run.name, Cell::integer(row.enough())});
        for (const size_t context : contexts) {
            const auto point = std::ranges::find(row.points, context, &Point::context);
            result.rows.back().push_back(point != row.points.end()
                                             ? Cell::real(point->perplexity, point->perplexity < 20 ? 2 : 1)
                                             : Cell::figure(""));
        }
    }
    return result;
}

Report ContextReport::report(QueryContext& /*context*/) const {
    Json result{{"text", text}};
    for (const Row& row : rows) {
        Json points = Json::array();
        for (const auto& [context, perplexity] : row.points)
            points.push_back({{"context", context}, {"perplexity", perplexity}});
        result["runs"].push_back({{"id", row.run.id},
                                  {"name", row.run.name},
                                  {"symbols", row.symbols},
                                  {"enough", row.enough()},
                                  {"points", points}});
    }
    const bool mixed = std::ranges::adjacent_find(rows, std::not_equal_to(), &Row::fingerprint) != rows.end();
    return {
        result,
        fmt::format("{}Perplexity on {}. Enough is the shortest context within 2% of the best.\n", table().toText(),
                    text),
        warningIfAny(mixed ? "These runs have different tokens, so compare along a row and not down a column." : "")};
}

}  // namespace lexiscope
