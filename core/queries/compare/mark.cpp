#include "core/queries/compare/mark.h"

#include <QCollator>
#include <QLocale>

#include "core/base/text_reader.h"
#include "core/formats/task_file.h"
#include "core/queries/compare/comparison.h"
#include "core/queries/tasks/evaluate_task.h"
#include "core/queries/words/evaluation_sets.h"
#include "core/runs/run_text.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

/// Returns the kind of test that suits a run: "task", "text" or "words".
std::string testKindOf(const Run& run) {
    const auto has = [&](std::string_view capability) { return hasCapability(run, capability); };
    if (has(Labeller::capability) || has(Translator::capability)) return "task";
    return has(CausalLm::capability) || has(MaskedLm::capability) || has(TwoWayLm::capability) ? "text" : "words";
}

/// Scores one run. Each method fills in the row, and returns a key that is equal for comparable scores.
struct Marker {
    Workspace& workspace;
    std::string source;
    Json given;
    Progress progress;

    std::string encoding() const { return given.value("encoding", "utf-8"); }

    std::string onText(Marks::Row& row, const std::shared_ptr<const Model>& model) const {
        const auto score = [&](const auto& able) {
            return evaluateOnText(workspace, row.run, able,
                                  readSource(workspace.folder(), source, encoding(), progress), progress);
        };
        const auto take = [&](const char* measure, double value, const Perplexity& found, uint64_t vocabulary) {
            row.measure = measure;
            if (!found.normalised) throw Error("It gives scores, not probabilities, so it has no perplexity.");
            row.score = value;
            row.unknown = found.unknownRate();
            if (!found.problem.empty()) row.notes.push_back(found.problem);
            return std::to_string(vocabulary);
        };
        if (const auto* masked = dynamic_cast<const MaskedLm*>(model.get())) {
            const Perplexity found = score(*masked);
            return take("pseudo-perplexity", found.value(), found, masked->tokenizer().fingerprint());
        }
        if (const auto* twoWay = dynamic_cast<const TwoWayLm*>(model.get())) {
            const TwoWayPerplexity found = score(*twoWay);
            return take("two-way perplexity", found.value(), found.directions[0], twoWay->lexicon().fingerprint());
        }
        const auto causal = requireCapability<CausalLm>(model, row.run);
        const Perplexity found = score(*causal);
        return take("perplexity", found.value(), found, causal->lexicon().fingerprint());
    }

    std::string onTask(Marks::Row& row, const std::shared_ptr<const Model>& model) const {
        const TaskScore found =
            evaluateOnTask(workspace, row.run, model, {.source = source, .settings = given}, row.notes, progress);
        row.measure = found.metric();
        row.score = found.value();
        return toText(columnsFor(row.run, given).value("label-column", Json("")));
    }

    std::string onWords(Marks::Row& row, const std::shared_ptr<const Model>& model) const {
        const EvaluationRequest request{evaluationKind(source, encoding()), source, encoding()};
        const Json found = evaluateVectors(*requireCapability<WordVectors>(model, row.run), request, progress).json;
        const bool analogies = request.kind == EvaluationRequest::Kind::Analogies;
        row.measure = analogies ? "accuracy" : "spearman";
        const double answered = found.at(analogies ? "answered" : "pairs");
        row.unknown = 1 - answered / (answered + found.at("skipped").get<double>());
        if (found.at(row.measure).is_null()) throw Error("It has too few of the words.");
        row.score = found.at(row.measure).get<double>();
        return toText(found.at("skipped"));
    }
};

/// Adds notes on anything that the teacher should check, such as training on the test file.
void addDoubts(Marks::Row& row, Workspace& workspace, const std::vector<Run>& runs, const std::string& testHash) {
    const Run& run = row.run;
    if (run.status != Status::Finished) row.notes.push_back(fmt::format("The run is {}.", statusName(run.status)));
    for (const auto& [role, id] : run.corpora) {
        if (role != "test" && findCorpus(workspace, id).hash == testHash)
            row.notes.push_back(fmt::format("It was {} on this very file.", role == "train" ? "trained" : "validated"));
    }
    // Count-based models have equal weights for everyone, so only models that train in epochs are reported.
    const auto twin = std::ranges::find_if(
        runs, [&](const Run& other) { return other.author != run.author && other.weights == run.weights; });
    if (twin != runs.end() && !run.weights.empty() && run.settings.contains("epochs"))
        row.notes.push_back(fmt::format("Its weights equal those of {}, as the same settings and seed can give.",
                                        inQuotes(twin->name)));
}

Declaration markDeclaration() {
    const Setting kind = choiceOption(
        "as", {"auto", "text", "task", "words"},
        "What the file holds: text, labelled examples, or analogies or rated pairs. auto suits most of the runs.");
    return Declaration{kind, encodingSetting()} + taskFileDeclaration();
}

}  // namespace

std::vector<Run> handedIn(std::vector<Run> runs) {
    std::erase_if(runs, [](const Run& run) { return run.author.empty(); });
    QCollator collator{QLocale(QLocale::English)};
    collator.setNumericMode(true);
    std::ranges::stable_sort(runs, collator, [](const Run& run) { return qString(run.author + '\n' + run.name); });
    return runs;
}

Marks::Marks(ModelCache& cache, const std::vector<Run>& runs, const std::string& source, const Json& given,
             const Progress& progress)
    : kind(Settings(markDeclaration(), given).text("as")) {
    if (runs.empty()) throw Error("There are no runs to mark. Import a folder of bundles first, or name the runs.");
    if (kind == "auto") {
        kind = std::ranges::max(std::array{"task", "text", "words"}, {},
                                [&](const char* each) { return std::ranges::count(runs, each, testKindOf); });
    }
    Workspace workspace(cache.workspace());
    Marker marker{workspace, source, given, {.stopRequested = progress.stopRequested}};
    marker.given.erase("as");
    // The file is read first, so that an unreadable file gives one error instead of a note on every run.
    if (kind == "words") evaluationKind(source, marker.encoding());
    const std::string hash =
        kind == "words" ? ""
                        : contentHash((kind == "task" ? readTaskSource(workspace.folder(), source, marker.encoding())
                                                      : readSource(workspace.folder(), source, marker.encoding()))
                                          .text);

    std::vector<std::string> scales;
    for (const Run& run : runs) {
        progress.step("Marking", static_cast<double>(rows.size()) / static_cast<double>(runs.size()));
        Row& row = rows.emplace_back(Row{run});
        try {
            const auto model = loadModel(workspace.file(weightsAt(workspace, run)), run);
            std::string scale = kind == "text"   ? marker.onText(row, model)
                                : kind == "task" ? marker.onTask(row, model)
                                                 : marker.onWords(row, model);
            scale += row.measure;
            if (std::ranges::count(scales, scale) == 0) scales.push_back(scale);
            row.group = 1 + (std::ranges::find(scales, scale) - scales.begin());
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            row.notes.emplace_back(error.what());
        }
        addDoubts(row, workspace, runs, hash);
    }
    groups = scales.size();
}

std::string Marks::caveat() const {
    if (groups < 2) return {};
    return fmt::format("Only the scores within one group can be compared: {}.",
                       kind == "text" ? "the groups have different vocabularies, and fewer words are easier to predict"
                       : kind == "task" ? "the groups have different measures or labels"
                                        : "the groups skip different numbers of questions");
}

Table Marks::table() const {
    Table result{{"Author", "Run", "Model", "Group", "Measure", "Score", "Unknown", "Note"}};
    for (const Row& row : rows) {
        const int decimals = kind == "text" || row.measure == "bleu" ? 1 : 3;
        result.rows.push_back(
            {row.run.author, row.run.name, row.run.model, row.group > 0 ? Comparison::panelName(row.group - 1) : "",
             row.measure, row.score ? Cell::real(*row.score, decimals) : Cell(""),
             row.unknown ? Cell::figure(formatPercent(row.unknown)) : Cell(""), join(row.notes, " ")});
    }
    if (groups < 2) result.eraseColumn("Group");
    if (kind == "task") result.eraseColumn("Unknown");
    return result;
}

Json Marks::json() const {
    Json all = Json::array();
    for (const Row& row : rows) {
        all.push_back({{"author", row.run.author},
                       {"id", row.run.id},
                       {"name", row.run.name},
                       {"model", row.run.model},
                       {"measure", row.measure},
                       {"score", row.score.value_or(NAN)},
                       {"unknown_rate", row.unknown.value_or(NAN)},
                       {"group", row.group > 0 ? Json(Comparison::panelName(row.group - 1)) : Json()},
                       {"notes", row.notes}});
    }
    return {{"kind", kind}, {"comparable", groups < 2}, {"reason", caveat()}, {"rows", all}};
}

Report Marks::report(QueryContext& context) const {
    return {json(), context.options.flag("csv") ? table().toCsv() : table().toText(), warningIfAny(caveat())};
}

Signature Marks::signature() {
    return {"mark",
            "Score many people's runs on one test file, in one table.",
            {},
            {{"SRC", "The test: a text, labelled examples, analogies or rated pairs."},
             {"RUN", "The runs; by default, all that came in bundles.", false, true}},
            markDeclaration(),
            {switchOption("csv", "Print CSV instead of a table.")}};
}

Marks::Marks(QueryContext& context)
    : Marks(context.cache,
            context.request.runs.empty() ? handedIn(listRuns(context.workspace())) : context.request.runs,
            context.argument(), context.givenAmong(markDeclaration()), context.progress) {}

}  // namespace lexiscope
