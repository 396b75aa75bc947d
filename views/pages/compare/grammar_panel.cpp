#include "views/pages/compare/grammar_panel.h"

#include "core/text/builtin.h"

namespace lexiscope {

GrammarPanel::GrammarPanel(Path workspace) : workspace_(std::move(workspace)) {
    source_->setMinimumContentsLength(10);
    rowsCard_->addAbove(wrapLayout(makeFlow(
        {source_, limit_,
         makeFileButton("Open a file…", "link", "Open BLiMP, or a table of sentence pairs", setterOf("minimal-pairs")),
         nullptr})));
    rowsCard_->setCaption(
        "How often the grammatical sentence scores higher, with 95% intervals · a tie counts as half · dashed: chance");
    rowsCard_->lead({totalsCard_, failuresCard_});
    failures_->wrapRows();
    setLayout(sharedRow({rowsCard_, wrapLayout(makeColumn({{totalsCard_, 2}, {failuresCard_, 3}}, 12))}, {1, 1}));
    connect(rows_, &IntervalRows::picked, this, [this](int row) {
        Q_EMIT chosen({{"phenomenon", phenomena_.at(row)}});
    });
    connect(totals_, &TableFigure::picked, this, [this](int row) { Q_EMIT chosen({{"failures-of", runs_.at(row)}}); });
}

void GrammarPanel::ask(const Inquiry& inquiry) {
    const Builtin& builtin = builtinMinimalPairs();
    const std::string source = inquiry.choice("minimal-pairs", builtin.source);
    Words sources = availableMinimalPairs(workspace_);
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
    std::vector<Option> options;
    for (const std::string& each : sources)
        options.push_back({each, qString(each == builtin.source ? builtin.title : Path(each).filename().string())});
    showOptions(source_, options, source);
    // All of BLiMP is slow for a large model, so the card starts with a part. A teacher's table is read whole.
    const size_t limit = inquiry.count("pairs", source.ends_with(".zip") ? 30 : 0);
    showNumbers(limit_, {0, 10, 30, 100}, limit, "%1 of each paradigm", "All pairs");
    limit_->setVisible(source != builtin.source);
    rowsCard_->askEach<Evaluation>(
        inquiry.requestForEach(
            {}, {{"minimal-pairs", source}, {"pairs", source == builtin.source ? 0 : limit}, {"failures", true}}),
        [this, inquiry](const auto& attempts) { present(attempts, inquiry); }, inquiry.choices);
}

void GrammarPanel::present(const std::vector<Attempt<Evaluation>>& attempts, const Inquiry& inquiry) {
    std::vector<IntervalRows::Row> rows;
    Table totals{{"Run", "Accuracy", "Ties", "Unknown words"}};
    Table all;
    std::vector<int> colours;
    std::vector<IntervalRows::Series> series;
    Warnings problems;
    const Attempt<Evaluation>* chosenRun = nullptr;
    runs_.clear();
    for (const Attempt<Evaluation>& attempt : attempts) {
        if (!attempt.answer) {
            problems.push_back(attempt.run.name + ": " + attempt.failure);
            continue;
        }
        const MinimalPairScores& scores = attempt.answer->minimalPairs.value();
        rows.resize(scores.groups.size() + 1);
        phenomena_.clear();
        for (size_t i = 0; i < rows.size(); ++i) {
            const MinimalPairScores::Tally& tally = i == 0 ? scores.total : scores.groups[i - 1];
            phenomena_.push_back(i == 0 ? "" : tally.name);
            rows[i].name = qString(i == 0 ? "All " + countOf(tally.pairs, "pair") : tally.name).replace('_', ' ');
            rows[i].estimates.push_back({tally.accuracy(), tally.interval().low, tally.interval().high});
        }
        totals.rows.push_back({attempt.run.name, Cell::figure(formatPercent(scores.total.accuracy())),
                               Cell::integer(scores.total.ties),
                               Cell::figure(formatPercent(scores.total.unknownShare()))});
        const Table own = scores.table();
        all.columns = own.columns;
        all.append(attempt.run.name, own);
        colours.push_back(attempt.run.colour);
        series.push_back({qString(attempt.run.name), attempt.run.colour});
        runs_.push_back(attempt.run.id);
        if (chosenRun == nullptr || attempt.run.id == inquiry.choice("failures-of")) chosenRun = &attempt;
    }
    if (chosenRun == nullptr) return rowsCard_->showMessage(qString(attempts.front().failure), "error");
    const MinimalPairScores& scores = chosenRun->answer->minimalPairs.value();
    const size_t row =
        (std::ranges::find(phenomena_, inquiry.choice("phenomenon")) - phenomena_.begin()) % phenomena_.size();
    rows_->setRows(std::move(rows), std::move(series), static_cast<int>(row));
    all.columns.insert(all.columns.begin(), "Run");
    rows_->table = [all] { return all; };
    problems.insert(problems.end(), scores.warnings.begin(), scores.warnings.end());
    const bool builtin = inquiry.choice("minimal-pairs", builtinMinimalPairs().source) == builtinMinimalPairs().source;
    rowsCard_->setNote(qString(problems.empty() && builtin ? builtinMinimalPairs().credit : join(problems, " ")),
                       problems.empty() ? "caption" : "warning");
    totals_->setTable(std::move(totals), colours);
    totals_->setCurrentRow(static_cast<int>(std::ranges::find(runs_, chosenRun->run.id) - runs_.begin()));
    totalsCard_->setCaption("Unknown words: the share of pairs that have one · choose a run");

    Table failures = scores.failures(phenomena_[row]);
    failures.eraseColumn("Phenomenon");
    failuresCard_->setCaption(
        qString(fmt::format("{} · {}{}, the worst first", chosenRun->run.name, countOf(failures.rows.size(), "pair"),
                            row > 0 ? " in " + phenomena_[row] : "")));
    failures.rows.empty() ? failuresCard_->showMessage("None.") : failuresCard_->showFigure();
    failures_->setTable(std::move(failures));
}

}  // namespace lexiscope
