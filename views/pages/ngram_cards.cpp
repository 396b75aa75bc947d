#include "views/pages/ngram_cards.h"

#include <cmath>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr double alphaStepsPerDecade = 10;

HeatData ngramHeat(const NgramTable& table, const std::vector<double>& values, int decimals) {
    HeatData heat{.rows = visibleTokens(table.histories),
                  .columns = visibleTokens(table.words),
                  .values = {values.begin(), values.end()},
                  .decimals = decimals};
    if (table.histories.front().empty()) heat.rows.front() = "any";
    // A whole table of probabilities keeps the scale from 0 to 1, so that smoothing is seen to flatten it.
    if (!table.whole || &values == &table.counts) heat.fitScale();
    return heat;
}

}  // namespace

NgramCards::NgramCards(Panel& panel) {
    probabilities->lead({counts, sentence, arithmetic});
    const auto choose = [this, &panel](NgramTable::Place cell) {
        Q_EMIT panel.chosen({{"history", shown_->histories.at(cell.row)}, {"next", shown_->words.at(cell.column)}});
    };
    for (const HeatMap* map : {countMap_, probabilityMap_})
        QObject::connect(map, &HeatMap::picked, map, [choose](size_t row, size_t column) { choose({row, column}); });
    QObject::connect(product_, &ProductFigure::picked, product_,
                     [this, choose](int factor) { choose(shown_->factors.at(factor).cell); });
}

void NgramCards::present(const std::shared_ptr<const NgramTable>& table, const Inquiry& inquiry) {
    shown_ = table;
    const NgramTable::Place cell = table->cellOf(inquiry.choice("history"), inquiry.choice("next"));
    const QPoint current(static_cast<int>(cell.column), static_cast<int>(cell.row));
    const bool normalised = table->model().isNormalised();
    probabilities->setDisplayed({{"cell", fmt::format("{}:{}", cell.row + 1, cell.column + 1)}});
    counts->setVisible(!table->counts.empty());
    counts->setTitle("Counts");
    counts->setCaption("How often a column's word follows a row's");
    if (!table->counts.empty()) countMap_->setData(ngramHeat(*table, table->counts, 0), current);
    countMap_->table = [table] { return table->table(table->counts); };
    probabilities->setTitle(normalised ? "Probabilities" : "Scores");
    const bool undefined = std::ranges::any_of(table->probabilities, [](double value) { return std::isnan(value); });
    probabilities->setCaption(QString(!normalised    ? "A row need not sum to 1"
                                      : table->whole ? "Each row sums to 1"
                                                     : "Only the sentence's words are shown") +
                              (undefined ? " · grey: 0 / 0" : " · choose a cell"));
    probabilityMap_->setData(ngramHeat(*table, table->probabilities, table->whole ? 2 : 4), current);
    probabilityMap_->table = [table] { return table->table(table->probabilities); };

    std::vector<ProductFigure::Factor> factors;
    int chosen = -1;
    for (const auto& [place, probability, fraction] : table->factors) {
        if (chosen < 0 && place.row == cell.row && place.column == cell.column)
            chosen = static_cast<int>(factors.size());
        factors.push_back(
            {visibleToken(table->nameOf(place)), qString(Cell::significant(probability, 3).text), fraction});
    }
    sentence->setTitle(qString((normalised ? "Probability of " : "Score of ") + inQuotes(table->sentence)));
    product_->setProduct(std::move(factors), qString(table->productText()), chosen);
    product_->table = [table] { return table->factorTable(); };
    showArithmetic(*arithmetic, *working_, visibleToken(table->nameOf(cell)), table->arithmetic(cell));
}

void showArithmetic(Card& card, WorkedFigure& figure, const QString& title, const NgramLm::Arithmetic& worked) {
    card.setTitle(title);
    card.setCaption(qString(worked.legend.empty() ? worked.formula : worked.legend));
    Table steps = worked.steps;
    std::ranges::replace(steps.columns, std::string("Share"), std::string("Adds"));
    // One fraction says all that there is to say of a model that uses only one order.
    figure.setWorking(worked.equation, steps, std::ranges::count(steps.columns, "Weight") > 0);
}

AlphaSlider::AlphaSlider(Panel& panel)
    : slider_(makeSlider("Alpha", -40, 10, [&panel](int step) {
          Q_EMIT panel.chosen(
              {{"alpha",
                parseNumber<double>(fmt::format("{:.2g}", std::pow(10, step / alphaStepsPerDecade))).value_or(1)}});
      })) {
    value_->setMinimumWidth(theme().dp(76));
    slider_->setMinimumWidth(140);
    setLayout(makeRow({value_, slider_}, 8));
}

void AlphaSlider::setAlpha(double alpha) {
    const QSignalBlocker quiet(slider_);
    slider_->setValue(qRound(std::log10(alpha) * alphaStepsPerDecade));
    value_->setText(qString(fmt::format("α = {:.3g}", alpha)));
}

}  // namespace lexiscope
