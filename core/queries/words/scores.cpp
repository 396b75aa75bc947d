#include "core/queries/words/scores.h"

#include <algorithm>

#include "core/base/text_reader.h"
#include "core/queries/words/word_space.h"
#include "core/runs/downloads.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

using Coverages = std::vector<std::function<bool(std::string_view)>>;

/// Counts an item for each run whose vocabulary has all its words. Returns whether every run covers it.
bool admit(ScoreTable::Set& set, const Coverages& coverages, std::span<const std::string> words) {
    bool common = true;
    for (size_t run = 0; run < coverages.size(); ++run) {
        const bool covered = std::ranges::all_of(words, std::cref(coverages[run]));
        set.entries[run].covered += covered ? 1 : 0;
        common = common && covered;
    }
    ++set.items;
    set.common += common ? 1 : 0;
    return common;
}

void enter(ScoreTable::Entry& entry, const AnalogyScore::Tally& tally) {
    entry.score = tally.accuracy();
    entry.interval = bootstrapInterval(tally.answered, [&](const std::vector<uint32_t>& drawn) {
        return static_cast<double>(std::ranges::count_if(drawn, [&](uint32_t item) { return item < tally.correct; })) /
               static_cast<double>(drawn.size());
    });
}

void enter(ScoreTable::Entry& entry, const SimilarityScore& score) {
    entry.score = score.spearman;
    entry.interval = bootstrapInterval(score.pairs.size(), [&](const std::vector<uint32_t>& drawn) {
        std::vector<double> ratings;
        std::vector<double> cosines;
        for (const uint32_t item : drawn) {
            ratings.push_back(score.pairs[item].rated.rating);
            cosines.push_back(score.pairs[item].cosine);
        }
        return spearman(ratings, cosines);
    });
}

std::vector<ScoreTable::Contestant> contestantsOf(QueryContext& context) {
    std::vector<ScoreTable::Contestant> runs;
    runs.reserve(context.request.runs.size());
    for (const Run& run : context.request.runs) runs.push_back({run.name, context.model<WordVectors>(run)});
    return runs;
}

}  // namespace

ScoreTable::ScoreTable(const std::vector<Contestant>& runs, const std::vector<std::string>& sources,
                       const EvaluationRequest& how, const Progress& progress) {
    Coverages coverages;
    for (const Contestant& run : runs) {
        names.push_back(run.name);
        coverages.push_back(coverageOf(*run.vectors, how.restriction));
    }
    for (const std::string& source : sources) {
        Set& set = sets.emplace_back(Set{.name = setTitle(source),
                                         .kind = evaluationKind(source, how.encoding),
                                         .entries = std::vector<Entry>(runs.size())});
        if (set.kind == EvaluationRequest::Kind::Similarity) {
            SimilaritySet read = readSimilarities(evaluationPath(source), how.encoding);
            std::erase_if(read.pairs, [&](const auto& pair) {
                return !admit(set, coverages, std::array{pair.first, pair.second});
            });
            for (size_t run = 0; run < runs.size(); ++run)
                enter(set.entries[run], scoreSimilarities(*runs[run].vectors, read, how.restriction));
            std::ranges::move(read.warnings, std::back_inserter(warnings));
            continue;
        }
        AnalogySet read = readAnalogies(evaluationPath(source), how.encoding);
        for (AnalogySet::Section& section : read.sections)
            std::erase_if(section.questions,
                          [&](const AnalogyQuestion& words) { return !admit(set, coverages, words); });
        for (size_t run = 0; run < runs.size(); ++run)
            enter(set.entries[run],
                  scoreAnalogies(*runs[run].vectors, read, how.restriction, how.search, progress).total);
        std::ranges::move(read.warnings, std::back_inserter(warnings));
    }
}

Table ScoreTable::table() const {
    Table result{{"Run"}};
    for (const std::string& name : names) result.rows.push_back({name});
    for (const Set& set : sets) {
        result.columns.insert(result.columns.end(), {set.name, "Covers"});
        const auto shown = [&](double value) {
            return set.kind == EvaluationRequest::Kind::Analogies ? formatPercent(value) : fmt::format("{:.3f}", value);
        };
        for (size_t run = 0; const auto& [score, interval, covered] : set.entries) {
            result.rows[run].push_back(Cell::figure(
                score && interval
                    ? fmt::format("{} ({} to {})", shown(*score), shown(interval->low), shown(interval->high))
                    : "n/a"));
            result.rows[run++].push_back(
                Cell::figure(formatPercent(static_cast<double>(covered) / static_cast<double>(set.items))));
        }
    }
    return result;
}

std::string ScoreTable::caption() const {
    std::vector<std::string> parts(sets.size());
    std::ranges::transform(sets, parts.begin(), [](const Set& set) {
        return fmt::format("{} on {} of {} in {}",
                           set.kind == EvaluationRequest::Kind::Analogies ? "accuracy" : "Spearman",
                           withCommas(set.common), countOf(set.items, "item"), set.name);
    });
    return fmt::format("On the items that every run covers, with 95% bootstrap intervals: {}.", join(parts, "; "));
}

Report ScoreTable::report(QueryContext& /*context*/) const {
    Json result{{"sets", Json::array()}, {"warnings", warnings}};
    for (const Set& set : sets) {
        Json scores = Json::array();
        for (const auto& [score, interval, covered] : set.entries) {
            scores.push_back({{"run", names[scores.size()]},
                              {"score", score.value_or(NAN)},
                              {"low", interval ? interval->low : NAN},
                              {"high", interval ? interval->high : NAN},
                              {"coverage", static_cast<double>(covered) / static_cast<double>(set.items)}});
        }
        result["sets"].push_back({{"name", set.name},
                                  {"measure", set.kind == EvaluationRequest::Kind::Analogies ? "accuracy" : "spearman"},
                                  {"items", set.items},
                                  {"common", set.common},
                                  {"scores", scores}});
    }
    return {result, table().toText() + caption() + '\n', warnings};
}

std::vector<std::string> availableSets(const Path& workspace) {
    std::vector<std::string> sources{builtinAnalogies().source};
    std::error_code noneDownloaded;
    for (const auto& entry : std::filesystem::directory_iterator(evaluationSetFolder(workspace), noneDownloaded))
        sources.push_back(entry.path().string());
    std::sort(sources.begin() + 1, sources.end());
    return sources;
}

std::string setTitle(const std::string& source) {
    return source == builtinAnalogies().source ? builtinAnalogies().title : Path(source).filename().string();
}

Signature ScoreTable::signature() {
    return {
        "scores",
        "Score runs on evaluation sets, on the items that all of them cover.",
        {WordVectors::capability},
        {runsArgument(runArgument().help)},
        Declaration{
            textOption(
                "set",
                "Analogies or rated pairs. Repeat it for more sets; without it, all the workspace's sets are used."),
            restrictionOption(), epochOption(), encodingSetting()} +
            methodOptions()};
}

ScoreTable::ScoreTable(QueryContext& context)
    : ScoreTable(contestantsOf(context),
                 context.has("set") ? context.all("set") : availableSets(context.cache.workspace()),
                 {.encoding = context.options.text("encoding"),
                  .restriction = chosenRestriction(context.options),
                  .search = chosenSearch(context.options, 1)},
                 context.progress) {}

}  // namespace lexiscope
