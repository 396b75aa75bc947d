#include "views/pages/words/scores_panel.h"

#include "core/queries/words/scores.h"
#include "core/text/builtin.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Merges the runs' scores. Analogies get a row for each section and a column for each run; rated pairs get a row for
/// each run.
Table scoresByRun(bool analogies, const Words& names, const std::vector<Table>& scores) {
    Table table{analogies ? Words{"Section", "Questions"} : scores[0].columns};
    if (!analogies) {
        table.columns.insert(table.columns.begin(), "Run");
        for (size_t i = 0; i < names.size(); ++i) table.append(names[i], scores[i]);
        return table;
    }
    table.columns.insert(table.columns.end(), names.begin(), names.end());
    for (size_t section = 0; section < scores[0].rows.size(); ++section) {
        std::vector<Cell>& row =
            table.rows.emplace_back(std::vector{scores[0].rows[section].front(), scores[0].rows[section].back()});
        for (const Table& own : scores)
            row.push_back(Cell::figure(own.rows.at(section)[1].text + " of " + own.rows.at(section)[3].text));
    }
    return table;
}

}  // namespace

ScoresPanel::ScoresPanel(const Path& workspace) : sources_(availableSets(workspace)) {
    source_->setMinimumContentsLength(15);
    QPushButton* open = makeFileButton("Open a file…", "link", "Open analogies or rated word pairs", setterOf("set"));
    scoresCard_->addAbove(wrapLayout(makeFlow({source_, restriction_, open, nullptr})));
    scoresCard_->lead({failuresCard_});
    setLayout(makeColumn({allCard_, {sharedRow({scoresCard_, failuresCard_}, {1, 1}), 1}}));
    connect(scores_, &TableFigure::picked, this, &ScoresPanel::showFailures);
    connect(failures_, &TableFigure::picked, this,
            [this](int index) { Q_EMIT queryPicked(std::string(queries_.at(index))); });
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

    all_->setFixedHeight(theme().dp(29) * static_cast<int>(std::min<size_t>(inquiry.runs.size(), 6) + 1) +
                         theme().dp(16));
    allCard_->ask<ScoreTable>(
        inquiry.requestAbout(inquiry.runs, {}, {{"set", sources_}, {"restrict-vocab", restriction}}),
        [this, colours = coloursOf(inquiry.runs)](const Answer<ScoreTable>& scores) {
            allCard_->setCaption(qString(scores->caption()));
            all_->setTable(scores->table(), colours);
        });
    scoresCard_->askEach<Evaluation>(
        inquiry.requestForEach({}, {{"analogies", source}, {"restrict-vocab", restriction}, {"failures", true}}),
        [this, inquiry](const auto& attempts) { showScores(attempts, inquiry); });
}

void ScoresPanel::showScores(const std::vector<Attempt<Evaluation>>& attempts, const Inquiry& inquiry) {
    Words names;
    std::vector<Table> tables;
    for (const auto& [run, found, failure, unknown] : attempts) {
        if (!found) return scoresCard_->showMessage(qString(failure), "error");
        const bool final = run.status == Status::Finished && found->epoch >= run.summary.epoch;
        names.push_back(final ? run.name : run.name + ", epoch " + epochName(found->epoch));
        tables.push_back(found->vectors.value().scores);
    }
    analogies_ = attempts[0].answer->analogies;
    first_ = attempts[0].answer->vectors.value();
    firstName_ = names[0];
    scoresCard_->setCaption(
        !analogies_
            ? "How well cosines follow the ratings · pairs with an unknown word are skipped"
            : qString(fmt::format(
                  "First answer right, by {} with query words {} · questions with an unknown word are not answered",
                  inquiry.given.at("method") == methodName(Method::CosMul) ? "3CosMul" : "3CosAdd",
                  inquiry.given.at("keep-query-words") ? "kept" : "left out")));
    scores_->setTable(scoresByRun(analogies_, names, tables));
    scores_->setCurrentRow(0);
    const bool builtin = inquiry.choice("set", builtinAnalogies().source) == builtinAnalogies().source;
    scoresCard_->setNote(qString(builtin ? builtinAnalogies().credit : join(first_.warnings, " ")),
                         builtin ? "caption" : "warning");
    showFailures();
}

void ScoresPanel::showFailures() {
    const bool oneSection = analogies_ && scores_->currentRow() > 0;
    const std::string section = oneSection ? first_.scores.rows.at(scores_->currentRow()).front().text : "";
    Table shown{first_.failures.columns};
    queries_.clear();
    for (size_t i = 0; i < first_.failures.rows.size(); ++i) {
        if (oneSection && first_.failures.rows[i].front().text != section) continue;
        shown.rows.push_back(first_.failures.rows[i]);
        queries_.push_back(first_.failureQueries[i]);
    }
    // The scores table already shows the section, and the question needs the room.
    if (analogies_) shown.eraseColumn(first_.failures.columns.front());
    const std::string what = !analogies_
                                 ? "pairs, the worst ranked first"
                                 : countOf(shown.rows.size(), "wrong answer") + (oneSection ? " in " + section : "");
    failuresCard_->setCaption(qString(fmt::format("{} · {} · choose one to explore it", firstName_, what)));
    shown.rows.empty() ? failuresCard_->showMessage("None.") : failuresCard_->showFigure();
    failures_->setTable(std::move(shown));
}

}  // namespace lexiscope
