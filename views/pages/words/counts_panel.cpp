#include "views/pages/words/counts_panel.h"

#include <QRect>
#include <QSignalBlocker>

#include "core/queries/words/search.h"

namespace lexiscope {
namespace {

constexpr size_t sentencesShown = 100;

HeatData heatOf(const CountExcerpt& excerpt, QStringList columns, const Vector& values, int decimals) {
    HeatData heat{.rows = visibleTokens(excerpt.rows),
                  .columns = std::move(columns),
                  .values = {values.begin(), values.end()},
                  .decimals = decimals};
    heat.fitScale();
    return heat;
}

}  // namespace

CountsPanel::CountsPanel() {
    window_->setPageStep(1);
    countsCard_->addBelow(windowRow_);
    countsCard_->lead({weightsCard_, factorsCard_, arithmeticCard_, sentencesCard_});
    setLayout(makeColumn({{sharedRow({countsCard_, weightsCard_, factorsCard_}, {2, 2, 1}), 3},
                          {sharedRow({arithmeticCard_, sentencesCard_, documentsCard_}, {1, 1, 1}), 2}}));
    for (const HeatMap* map : {counts_, weights_})
        connect(map, &HeatMap::picked, this, [this](int y, int x) { Q_EMIT chosen({{"row", y}, {"column", x}}); });
}

void CountsPanel::ask(const Inquiry& inquiry) {
    const QPoint cell(inquiry.choice("column", -1), inquiry.choice("row", -1));
    searchFor(inquiry);
    countsCard_->ask<CountExcerpt>(
        inquiry.request(unlessBlank(inquiry.choice("inside")),
                        {{"window", inquiry.count("window", 0, 0, 1000)}, {"k", sentencesShown}}),
        [this, run = inquiry.runs.front(), cell](const Answer<CountExcerpt>& excerpt) {
            showExcerpt(*excerpt, run);
            showCell(excerpt, run, cell);
        },
        {cell.x(), cell.y()});
}

void CountsPanel::showExcerpt(const CountExcerpt& excerpt, const Run& run) {
    const size_t window = excerpt.recipe().window;
    windowRow_->setVisible(window > 0);
    const QSignalBlocker quiet(window_);
    window_->setMaximum(std::max(10, static_cast<int>(window)));
    if (!window_->isSliderDown()) window_->setValue(static_cast<int>(window));
    const size_t trained = excerpt.trainedWindow;
    windowLabel_->setText(
        qString(fmt::format("±{}{}", window, window == trained ? "" : fmt::format(", trained with ±{}", trained))));

    countsCard_->setCaption(
        qString(fmt::format("{} · {} · {}", run.name, window > 0 ? "word–context counts" : "term–document counts",
                            excerpt.whole ? "whole" : "an excerpt")));
    using enum Counted::Recipe::Weighting;
    const auto weighting = excerpt.recipe().weighting;
    weightsCard_->setTitle(qString(excerpt.weightingName()));
    weightsCard_->setCaption(weighting == Ppmi    ? "How much more often than chance, in bits"
                             : weighting == TfIdf ? "High for a word that few documents have"
                                                  : "This run takes the counts as they are");
    factorsCard_->setCaption(excerpt.whole ? "The top singular vectors" : "Of this excerpt alone");
    QStringList strengths;
    for (const double value : excerpt.singularValues) strengths << qString(fmt::format("σ = {:.3g}", value));
    factors_->setData(heatOf(excerpt, strengths, excerpt.factors, 2));
}

void CountsPanel::showCell(const Answer<CountExcerpt>& excerpt, const Run& run, QPoint cell) {
    if (!QRect(0, 0, static_cast<int>(excerpt->columns.size()), static_cast<int>(excerpt->rows.size()))
             .contains(cell)) {
        const auto [row, column] = excerpt->strongestCell();
        cell = {static_cast<int>(column), static_cast<int>(row)};
    }
    countsCard_->setDisplayed({{"cell", fmt::format("{}:{}", cell.y() + 1, cell.x() + 1)}});
    const bool plain = excerpt->recipe().weighting == Counted::Recipe::Weighting::None;
    counts_->setData(heatOf(*excerpt, visibleTokens(excerpt->columns), excerpt->counts, 0), cell);
    weights_->setData(heatOf(*excerpt, visibleTokens(excerpt->columns), excerpt->weights, plain ? 0 : 1), cell);
    arithmeticCard_->setCaption("Choose any in the tables above");
    arithmetic_->setTable(excerpt->arithmetic(cell.y(), cell.x()));
    sentencesCard_->load(
        {countsCard_->commands(), run.colour},
        [=](const Progress&) { return excerpt->sentences(cell.y(), cell.x(), sentencesShown); },
        [this, colour = run.colour](Concordance found) {
            sentencesCard_->setCaption(
                qString(found.total == 0 ? "They never co-occur" : countOf(found.total, "use") + " of the row's word"));
            sentences_->setUses(std::move(found), colour);
        });
}

void CountsPanel::searchFor(const Inquiry& inquiry) {
    const bool searches = signatureOf<DocumentRanking>().accepts(inquiry.runs.front());
    documentsCard_->setVisible(searches);
    if (!searches || trimmed(inquiry.choice("inside")).empty())
        return documentsCard_->showMessage("Type some words to search for.");
    documentsCard_->setCaption("By their cosine to the typed words");
    documentsCard_->ask<DocumentRanking>(
        inquiry.request({inquiry.choice("inside")}, {{"k", 30}}),
        [this](const Answer<DocumentRanking>& found) { documents_->setTable(found->documents); });
}

}  // namespace lexiscope
