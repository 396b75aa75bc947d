#include "views/pages/words/scores_panel.h"

#include <QFileDialog>

#include "core/queries/words/score_table.h"
#include "core/text/builtin.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

using Kind = EvaluationRequest::Kind;

/// Sections down and runs across for analogies; one row for each run for similarity.
Table scoresByRun(Kind kind, const std::vector<Run>& runs, const std::vector<Evaluation>& evaluations) {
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
    : sources_(availableSets(workspace)),
      source_(makeCombo("Evaluation set",
                        [this](const std::string& source) {
                            Q_EMIT chosen({{"set", source}});
                        })),
      restriction_(comboFor("restrict-vocab", "Candidate words")) {
    source_->setMinimumContentsLength(15);
    QPushButton* open = makeButton("Open a file…", "link", [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Open analogies or rated word pairs");
        if (!path.isEmpty()) Q_EMIT chosen({{"set", path.toStdString()}});
    });
    scoresCard_->addAbove(wrapLayout(makeRow({source_, restriction_, open, nullptr})));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(14);
    column->addWidget(allCard_);
    column->addLayout(sharedRow({scoresCard_, failuresCard_}, {1, 1}), 1);
    connect(scores_, &TableFigure::picked, this, &ScoresPanel::showFailures);
    connect(failures_, &TableFigure::picked, this,
            [this](int index) { Q_EMIT queryPicked(std::string(queries_.at(index))); });
}

void ScoresPanel::askForAll(const Inquiry& inquiry, size_t restriction) {
    all_->setFixedHeight(theme().dp(29) * static_cast<int>(std::min<size_t>(inquiry.runs.size(), 6) + 1) +
                         theme().dp(16));
    allCard_->load(
        {inquiry.key(), sources_, restriction},
        [inquiry, sources = sources_, restriction](const Progress& progress) {
            std::vector<ScoreTable::Contestant> runs;
            runs.reserve(inquiry.runs.size());
            for (const Run& run : inquiry.runs) runs.push_back({run.name, inquiry.spaceOf(run).vectors});
            return ScoreTable(runs, sources, {.restriction = restriction, .search = inquiry.options}, progress);
        },
        [this, runs = inquiry.runs](const ScoreTable& scores) {
            std::vector<int> colours(runs.size());
            std::ranges::transform(runs, colours.begin(), &Run::colour);
            allCard_->setCaption(qString(scores.caption()));
            all_->setTable(scores.table(), colours);
        });
}

void ScoresPanel::ask(const Inquiry& inquiry) {
    const std::string source = inquiry.choice("set", builtinAnalogies().source);
    const size_t restriction = inquiry.count("restrict-vocab", usualRestriction, 1);
    if (std::ranges::count(sources_, source) == 0) sources_.push_back(source);
    std::vector<Option> sets;
    sets.reserve(sources_.size());
    for (const std::string& each : sources_) sets.push_back({each, qString(setTitle(each))});
    showOptions(source_, sets, source);
    showNumbers(restriction_, {10000, 30000, usualRestriction}, restriction, "first %1 words");

    Inquiry own = inquiry;
    own.text.clear();
    askForAll(own, restriction);
    const Json inputs{own.key(), source, restriction};
    if (!scoresCard_->hasLoaded(inputs)) failuresCard_->showMessage("The failures follow from the scores.");
    scoresCard_->load(
        inputs,
        [own, source, restriction](const Progress& progress) {
            Scored scored{
                {.kind = evaluationKind(source), .source = source, .restriction = restriction, .search = own.options},
                own.runs,
                {}};
            Workspace workspace(own.cache->workspace());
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
    scores_->setTable(scoresByRun(kind_, scored.runs, scored.evaluations));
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

std::vector<std::string> ScoresPanel::commands(const Inquiry& inquiry) const {
    Json flags = inquiry.methodFlags();
    flags["restrict-vocab"] = inquiry.count("restrict-vocab", usualRestriction, 1);
    Json one = flags;
    one[kind_ == Kind::Similarity ? "similarity" : "analogies"] = inquiry.choice("set", builtinAnalogies().source);
    std::vector<std::string> lines = inquiry.commandForEach("eval", {}, one);
    std::vector<std::string> others;
    for (size_t i = 1; i < inquiry.runs.size(); ++i) others.push_back(inquiry.runs[i].id.substr(0, 8));
    flags["set"] = sources_;
    lines.push_back(inquiry.command("scores", others, flags));
    return lines;
}

}  // namespace lexiscope
