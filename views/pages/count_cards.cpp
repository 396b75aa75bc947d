#include "views/pages/count_cards.h"

namespace lexiscope {
namespace {

HeatData heatOf(const CountExcerpt& excerpt, QStringList columns, const Vector& values, int decimals) {
    HeatData heat{.rows = visibleTokens(excerpt.rows),
                  .columns = std::move(columns),
                  .values = {values.begin(), values.end()},
                  .decimals = decimals};
    heat.fitScale();
    return heat;
}

}  // namespace

CountCards::CountCards(Panel& panel)
    : window_(makeSlider("Window", 1, 10, [&panel](int window) {
          Q_EMIT panel.chosen({{"window", window}});
      })) {
    window_->setPageStep(1);
    window_->setMinimumWidth(100);
    factors->breadth = 1;
    counts->lead({weights, factors, cell});
    for (const HeatMap* map : {countMap_, weightMap_})
        QObject::connect(map, &HeatMap::picked, map, [&panel](int y, int x) {
            Q_EMIT panel.chosen({{"row", y}, {"column", x}});
        });
}

QPoint CountCards::present(const CountExcerpt& excerpt, const std::string& source, const Inquiry& inquiry) {
    QPoint current(inquiry.choice("column", -1), inquiry.choice("row", -1));
    if (!QRect(0, 0, static_cast<int>(excerpt.columns.size()), static_cast<int>(excerpt.rows.size()))
             .contains(current)) {
        const auto [row, column] = excerpt.strongestCell();
        current = {static_cast<int>(column), static_cast<int>(row)};
    }
    counts->setDisplayed({{"cell", fmt::format("{}:{}", current.y() + 1, current.x() + 1)}});

    const size_t window = excerpt.recipe().window;
    const QSignalBlocker quiet(window_);
    window_->setMaximum(std::max(10, static_cast<int>(window)));
    if (!window_->isSliderDown()) window_->setValue(static_cast<int>(window));
    windowLabel_->setText(qString(
        fmt::format("Window ±{}{}", window,
                    window == excerpt.trainedWindow ? "" : fmt::format(" (the run has ±{})", excerpt.trainedWindow))));
    counts->setCaption(
        qString(fmt::format("{} · {} · {}", source, window > 0 ? "word–context counts" : "term–document counts",
                            excerpt.whole ? "whole" : "an excerpt")));
    countMap_->setData(heatOf(excerpt, visibleTokens(excerpt.columns), excerpt.counts, 0), current);

    using enum Counted::Recipe::Weighting;
    const auto weighting = excerpt.recipe().weighting;
    weights->setTitle(qString(excerpt.weightingName()));
    weights->setCaption(weighting == Ppmi    ? "How much more often than chance, in bits"
                        : weighting == TfIdf ? "High for a word that few documents have"
                                             : "This run takes the counts as they are");
    weightMap_->setData(heatOf(excerpt, visibleTokens(excerpt.columns), excerpt.weights, weighting == None ? 0 : 1),
                        current);

    factors->setCaption(excerpt.whole ? "The top singular vectors" : "Of this excerpt alone");
    QStringList strengths;
    for (const double value : excerpt.singularValues) strengths << qString(fmt::format("σ = {:.3g}", value));
    factorMap_->setData(heatOf(excerpt, strengths, excerpt.factors, 2));

    cell->setTitle(qString(fmt::format("One cell: {} and {}", inQuotes(excerpt.rows[current.y()]),
                                       inQuotes(excerpt.columns[current.x()]))));
    working_->setWorking(excerpt.equation(current.y(), current.x()), excerpt.arithmetic(current.y(), current.x()));
    return current;
}

}  // namespace lexiscope
