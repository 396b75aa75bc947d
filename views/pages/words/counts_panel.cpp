#include "views/pages/words/counts_panel.h"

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

CountsPanel::CountsPanel() {
    window_->setAccessibleName("Window");
    window_->setRange(1, 10);
    window_->setPageStep(1);
    countsCard_->addBelow(windowRow_);
    countsCard_->lead({weightsCard_, factorsCard_, arithmeticCard_, sentencesCard_});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(14);
    column->addLayout(sharedRow({countsCard_, weightsCard_, factorsCard_}, {2, 2, 1}), 3);
    column->addLayout(sharedRow({arithmeticCard_, sentencesCard_, documentsCard_}, {1, 1, 1}), 2);
    connect(window_, &QSlider::valueChanged, this, [this](int window) { Q_EMIT chosen({{"window", window}}); });
    for (const HeatMap* map : {counts_, weights_})
        connect(map, &HeatMap::picked, this, [this](int y, int x) { Q_EMIT chosen({{"row", y}, {"column", x}}); });
}

void CountsPanel::ask(const Inquiry& inquiry) {
    const Inquiry own = inquiry.ofFirstRun(inquiry.choice<std::string>("inside", ""));
    const QPoint cell(inquiry.choice("column", -1), inquiry.choice("row", -1));
    chosenCell_ = cell.x() < 0 ? std::nullopt : std::optional(cell);
    const size_t window = inquiry.count("window", 0, 0, 1000);
    searchFor(own);
    inputs_ = {own.key(), window};
    if (countsCard_->hasAnswered(inputs_)) return showCell();
    countsCard_->load(
        inputs_,
        [own, window](const Progress& progress) {
            const Inquiry::Space space = own.spaceOf(own.runs.front());
            Counted::Recipe recipe = own.as<Counted>(space)->recipe();
            if (window > 0 && recipe.window > 0) recipe.window = window;
            return std::make_shared<const CountExcerpt>(own.cache->corpusOf(own.runs.front(), progress), *space.vectors,
                                                        recipe, own.text);
        },
        [this, run = own.runs.front()](std::shared_ptr<const CountExcerpt> excerpt) {
            excerpt_ = std::move(excerpt);
            showExcerpt(run);
        });
}

void CountsPanel::showExcerpt(const Run& run) {
    const size_t window = excerpt_->recipe().window;
    colour_ = run.colour;
    windowRow_->setVisible(window > 0);
    const QSignalBlocker quiet(window_);
    window_->setMaximum(std::max(10, static_cast<int>(window)));
    if (!window_->isSliderDown()) window_->setValue(static_cast<int>(window));
    const size_t trained = run.settings.value("window", window);
    windowLabel_->setText(
        qString(fmt::format("±{}{}", window, window == trained ? "" : fmt::format(", trained with ±{}", trained))));

    countsCard_->setCaption(qString(fmt::format("{} · {} · {}", run.name,
                                                window > 0 ? "words by the words near them" : "words by documents",
                                                excerpt_->whole ? "whole" : "an excerpt")));
    using enum Counted::Recipe::Weighting;
    const auto weighting = excerpt_->recipe().weighting;
    weightsCard_->setTitle(qString(excerpt_->weightingName()));
    weightsCard_->setCaption(weighting == Ppmi    ? "How much more often than chance, in bits"
                             : weighting == TfIdf ? "High for a word that few documents have"
                                                  : "This run takes the counts as they are");
    factorsCard_->setCaption(excerpt_->whole ? "The strongest directions" : "Of this excerpt alone");
    QStringList strengths;
    for (const double value : excerpt_->singularValues) strengths << qString(fmt::format("σ = {:.3g}", value));
    factors_->setData(heatOf(*excerpt_, strengths, excerpt_->factors, 2));
    showCell();
}

void CountsPanel::showCell() {
    if (!excerpt_) return;
    const auto [row, column] = excerpt_->strongestCell();
    const QRect all(0, 0, static_cast<int>(excerpt_->columns.size()), static_cast<int>(excerpt_->rows.size()));
    cell_ = chosenCell_ && all.contains(*chosenCell_) ? *chosenCell_
                                                      : QPoint(static_cast<int>(column), static_cast<int>(row));
    const bool plain = excerpt_->recipe().weighting == Counted::Recipe::Weighting::None;
    counts_->setData(heatOf(*excerpt_, visibleTokens(excerpt_->columns), excerpt_->counts, 0), cell_);
    weights_->setData(heatOf(*excerpt_, visibleTokens(excerpt_->columns), excerpt_->weights, plain ? 0 : 1), cell_);
    arithmeticCard_->setCaption("Choose any in the tables above");
    arithmetic_->setTable(excerpt_->arithmetic(cell_.y(), cell_.x()));
    sentencesCard_->load(
        {inputs_, cell_.x(), cell_.y()},
        [excerpt = excerpt_, cell = cell_](const Progress&) { return excerpt->sentences(cell.y(), cell.x(), 100); },
        [this](Concordance found) {
            sentencesCard_->setCaption(
                qString(found.total == 0 ? "They never meet" : countOf(found.total, "use") + " of the row's word"));
            sentences_->setUses(std::move(found), colour_);
        });
}

void CountsPanel::searchFor(const Inquiry& inquiry) {
    const bool searches = hasCapability(inquiry.runs.front(), DocumentSearch::capability);
    documentsCard_->setVisible(searches);
    if (!searches || trimmed(inquiry.text).empty())
        return documentsCard_->showMessage("Type some words to search for.");
    documentsCard_->setCaption("By their cosine to the typed words");
    documentsCard_->load(
        inquiry.key(),
        [inquiry](const Progress& progress) {
            const Inquiry::Space space = inquiry.spaceOf(inquiry.runs.front());
            return searchDocuments(*inquiry.cache->corpusOf(inquiry.runs.front(), progress), *space.vectors,
                                   *inquiry.as<DocumentSearch>(space), inquiry.text, 30);
        },
        [this](Table found) { documents_->setTable(std::move(found)); });
}

std::vector<std::string> CountsPanel::commands(const Inquiry& inquiry) const {
    if (!excerpt_) return {};
    const std::string text = inquiry.choice<std::string>("inside", "");
    const std::vector<std::string> typed(trimmed(text).empty() ? 0 : 1, text);
    Json flags{{"cell", fmt::format("{}:{}", cell_.y() + 1, cell_.x() + 1)}};
    if (excerpt_->recipe().window > 0) flags["window"] = excerpt_->recipe().window;
    std::vector lines{inquiry.command("counts", typed, flags)};
    if (!documentsCard_->isHidden() && !typed.empty()) lines.push_back(inquiry.command("search", typed));
    return lines;
}

}  // namespace lexiscope
