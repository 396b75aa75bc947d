#include "core/queries/compare/context_report.h"

#include <set>

#include "core/eval/perplexity.h"
#include "core/runs/base_text.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

/// The first words of a text, and how many they are. Where nothing is spaced, twenty bytes count as a word.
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

ContextReport::ContextReport(ModelCache& cache, const std::vector<Run>& runs, const Request& request,
                             const Progress& progress) {
    Workspace workspace(cache.workspace());
    const Corpus corpus = request.source.empty()
                              ? firstHeldOutText(workspace, runs)
                              : readSource(workspace.folder(), request.source, request.encoding, progress);
    const bool large = std::ranges::any_of(runs, [](const Run& run) { return run.summary.parameters > 30'000'000; });
    const bool spelt =
        std::ranges::any_of(runs, [](const Run& run) { return run.settings.value("tokenizer", "") == "chars"; });
    const auto [sample, words] = openingWords(corpus.text, request.words > 0 ? request.words
                                                           : large           ? 150
                                                           : spelt           ? 600
                                                                             : 3000);
    text = fmt::format("the first {} of {}", countOf(words, "word"), inQuotes(corpus.name));
    for (const Run& run : runs) {
        const auto model = cache.model<CausalLm>(run);
        if (!model->isNormalised())
            throw Error("{} gives scores, not probabilities, so it has no perplexity.", inQuotes(run.name));
        const LmText tokens = model->lexicon().encodeCorpus(sample, {});
        Row& row = rows.emplace_back(Row{run, model->lexicon().fingerprint(), model->lexicon().describe(), {}});
        const size_t longest = std::min(request.longest, std::max<size_t>(1, model->reach()));
        for (size_t context = 1; row.points.empty() || row.points.back().context < longest;
             context = std::min(2 * context, longest)) {
            const Progress part{[&](std::string_view, double fraction) {
                                    const double done = (1 + fraction) * static_cast<double>(context) /
                                                        static_cast<double>(2 * longest);
                                    progress.onReport("Scoring", (static_cast<double>(rows.size() - 1) + done) /
                                                                     static_cast<double>(runs.size()));
                                },
                                progress.stopRequested};
            const auto narrowed = model->withContext(context, 1);
            row.points.push_back({context, measurePerplexity(narrowed ? *narrowed : *model, tokens, part).value()});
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

Json ContextReport::json() const {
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
    return result;
}

}  // namespace lexiscope
