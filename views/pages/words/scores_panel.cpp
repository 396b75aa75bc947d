#include "views/pages/words/scores_panel.h"

#include <QFileDialog>

#include <set>

#include "core/jobs/downloads.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

using Kind = EvaluationRequest::Kind;

/// Sections down and runs across for analogies; one row for each run for similarity.
Table sideBySide(Kind kind, const std::vector<Run>& runs, const std::vector<Evaluation>& evaluations) {
    const Table& first = evaluations.front().scores;
    if (kind == Kind::Similarity) {
        Table table{first.columns};
        table.columns.insert(table.columns.begin(), "Run");
        for (size_t i = 0; i < runs.size(); ++i) {
            std::vector<Cell>& row = table.rows.emplace_back(evaluations[i].scores.rows.front());
            row.insert(row.begin(), runs[i].name);
        }
        return table;
    }
    Table table{{"Section", "Questions"}};
    for (const auto& row : first.rows) table.rows.push_back({row.front(), row.back()});
    for (size_t i = 0; i < runs.size(); ++i) {
        table.columns.push_back(runs[i].name);
        for (size_t section = 0; section < first.rows.size(); ++section) {
            const std::vector<Cell>& own = evaluations[i].scores.rows.at(section);
            table.rows[section].push_back(Cell::figure(own[1].text + " of " + own[3].text));
        }
    }
    return table;
}

}  // namespace

struct ScoresPanel::Scored {
    EvaluationRequest request;
    std::vector<Run> runs;
    std::vector<Evaluation> evaluations;
};

ScoresPanel::ScoresPanel(const Path& workspace)
    : sources_{{builtinAnalogies().source, qString(builtinAnalogies().title)}},
      source_(makeCombo("Evaluation set", [this](const std::string& source) { Q_EMIT sourceChosen(source); })),
      restriction_(makeCombo("Candidate words",
                             [this](const std::string& words) { Q_EMIT restrictionChosen(std::stoul(words)); })) {
    std::error_code noneDownloaded;
    for (const auto& entry : std::filesystem::directory_iterator(evaluationSetFolder(workspace), noneDownloaded)) {
        sources_.push_back({entry.path(), qString(entry.path().filename().string())});
    }
    source_->setMinimumContentsLength(15);
    restriction_->setMinimumContentsLength(15);
    QPushButton* open = makeButton("Open a file…", "link", [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Open analogies or rated word pairs");
        if (!path.isEmpty()) Q_EMIT sourceChosen(path.toStdString());
    });
    scoresCard_->addAbove(wrapLayout(makeRow({source_, restriction_, open, nullptr})));
    QHBoxLayout* row = makeRow({scoresCard_, failuresCard_}, 14);
    row->setStretch(0, 1);
    row->setStretch(1, 1);
    setLayout(row);
    connect(scores_, &TableFigure::picked, this, &ScoresPanel::showFailures);
    connect(failures_, &TableFigure::picked, this,
            [this](int index) { Q_EMIT queryPicked(std::string(queries_.at(index))); });
}

void ScoresPanel::ask(const Inquiry& inquiry, const std::string& source, size_t restriction) {
    if (std::ranges::count(sources_, source, &Option::value) == 0)
        sources_.push_back({source, qString(Path(source).filename().string())});
    showOptions(source_, sources_, source);
    std::vector<Option> limits;
    for (const size_t words : std::set<size_t>{10000, 30000, usualRestriction, restriction}) {
        limits.push_back({std::to_string(words), qString("first " + countOf(words, "word"))});
    }
    showOptions(restriction_, limits, std::to_string(restriction));

    Inquiry own = inquiry;
    own.text.clear();
    const Json inputs{own.key(), source, restriction};
    if (!scoresCard_->hasLoaded(inputs)) failuresCard_->showMessage("The failures follow from the scores.");
    scoresCard_->load(
        inputs,
        [own, source, restriction](const Progress& progress) {
            Scored scored{
                {.kind = evaluationKind(source), .source = source, .restriction = restriction, .search = own.options},
                own.runs,
                {}};
            Workspace workspace(own.library->workspace());
            for (Run& run : scored.runs) {
                const Inquiry::Space space = own.spaceOf(run);
                scored.evaluations.push_back(evaluateVectors(*space.vectors, scored.request, progress));
                const double epoch = space.snapshots[space.index].position.epoch;
                storeEvaluation(workspace, run, epoch, scored.request, scored.evaluations.back());
                if (run.status != Status::Finished || space.index + 1 < space.snapshots.size())
                    run.name += ", epoch " + epochName(epoch);
            }
            return scored;
        },
        [this](Scored scored) { showScores(std::move(scored)); });
}

void ScoresPanel::showScores(Scored scored) {
    kind_ = scored.request.kind;
    const SearchOptions& options = scored.request.search;
    scoresCard_->setCaption(
        kind_ == Kind::Similarity
            ? "How well cosines follow the ratings · pairs with an unknown word are skipped"
            : qString(fmt::format(
                  "First answer right, by {} with query words {} · questions with an unknown word are not answered",
                  options.method == Method::CosMul ? "3CosMul" : "3CosAdd",
                  options.keepQueryWords ? "kept" : "left out")));
    scores_->setTable(sideBySide(kind_, scored.runs, scored.evaluations));
    scores_->setCurrentRow(0);
    first_ = std::move(scored.evaluations.front());
    firstName_ = scored.runs.front().name;
    const bool builtin = scored.request.source == builtinAnalogies().source;
    scoresCard_->setNote(qString(builtin ? builtinAnalogies().credit : join(first_.warnings, " ")),
                         builtin ? "caption" : "warning");
    showFailures();
}

void ScoresPanel::showFailures() {
    const bool oneSection = kind_ == Kind::Analogies && scores_->currentRow() > 0;
    const std::string section = oneSection ? first_.scores.rows.at(scores_->currentRow()).front().text : "";
    Table shown{first_.failures.columns};
    queries_.clear();
    for (size_t i = 0; i < first_.failures.rows.size(); ++i) {
        if (oneSection && first_.failures.rows[i].front().text != section) continue;
        shown.rows.push_back(first_.failures.rows[i]);
        queries_.push_back(first_.failureQueries[i]);
    }
    if (kind_ == Kind::Analogies) {
        // The section is chosen in the scores, and the question needs the room.
        shown.columns.erase(shown.columns.begin());
        for (auto& row : shown.rows) row.erase(row.begin());
    }
    const std::string what = kind_ == Kind::Similarity
                                 ? "pairs, the worst ranked first"
                                 : countOf(shown.rows.size(), "wrong answer") + (oneSection ? " in " + section : "");
    failuresCard_->setCaption(qString(fmt::format("{} · {} · choose one to explore it", firstName_, what)));
    shown.rows.empty() ? failuresCard_->showMessage("None.") : failuresCard_->showFigure();
    failures_->setTable(std::move(shown));
}

}  // namespace lexiscope
