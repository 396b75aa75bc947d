#include "views/window/stage.h"

#include <QApplication>
#include <QLineEdit>

#include "views/theme/theme.h"
#include "views/widgets/card_deck.h"
#include "views/widgets/fitting_scroll_area.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {
namespace {

std::vector<Card*> largestCards(Page& page, std::vector<Card*> cards) {
    page.resize(1000, 620);
    page.grab();  // Qt lays out a hidden page only when drawing it
    std::erase_if(cards, isExplicitlyHidden);
    const auto area = [](const Card* card) { return card->width() * card->height(); };
    while (cards.size() > 2) cards.erase(std::ranges::min_element(cards, {}, area));
    return cards;
}

}  // namespace

void Stage::clear() {
    if (page_) {
        page_->setStaged(false);
        page_->hide();
    }
    for (TokenStrip* strip : findChildren<TokenStrip*>()) strip->setZoom(1);
    loans_.clear();
    cards_.clear();
    controls_.clear();
    fields_.clear();
    while (const std::unique_ptr<QLayoutItem> item{column_->takeAt(0)}) delete item->widget();
    page_ = nullptr;
}

void Stage::borrow(QWidget* widget, QHBoxLayout* row, int stretch) {
    const bool hidden = isExplicitlyHidden(widget);
    loans_.emplace_back(widget);
    row->addWidget(widget, stretch);
    widget->setHidden(hidden);
}

void Stage::addControls(const std::vector<QWidget*>& widgets) {
    QHBoxLayout* row = widgets.size() > 1 ? makeFlow({}, 10) : makeRow({});
    column_->addLayout(row);
    for (QWidget* widget : widgets) {
        // Fields share the row in proportion to their texts, so that a one-word answer leaves room for a sentence.
        constexpr int shortest = 8;
        const auto* field = qobject_cast<QLineEdit*>(widget);
        const int length = field == nullptr ? 0
                                            : field->fontMetrics().horizontalAdvance(
                                                  field->text().isEmpty() ? field->placeholderText() : field->text()) /
                                                  theme().dp(8);
        borrow(widget, row, field != nullptr || widget->objectName() == "plain" ? std::max(shortest, length) : 0);
    }
    if (widgets.size() == 1 && dynamic_cast<Chips*>(widgets[0]) != nullptr) row->addStretch();
}

void Stage::addCards(const std::vector<Card*>& cards, int stretch) {
    QHBoxLayout* row = makeRow({}, 10);
    column_->addLayout(row, stretch);
    for (Card* card : cards) {
        borrow(card, row, card->breadth);
        // The stretch factors decide a card's size, whatever its contents would like.
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
}

void Stage::showWithControls(Page& page, const std::vector<Card*>& cards) {
    const PageParts parts(page);
    if (page_ == &page && cards_.size() == 1 && cards_[0] == cards && controls_ == parts.controls) return;
    const QPointer<QWidget> focus = QApplication::focusWidget();
    clear();
    page_ = &page;
    page.setStaged(true);
    controls_ = parts.controls;
    for (const std::vector<QWidget*>& row : controls_) addControls(row);
    addCards(cards_.emplace_back(cards), 1);
    if (focus && isAncestorOf(focus)) focus->setFocus();
}

void Stage::showStep(Page& page, const ViewState& view, const LessonStep& step, Card* extra) {
    const auto& titles = step.cards;
    clear();
    page_ = &page;
    page.setStaged(true);
    page.open(view);
    PageParts parts(page);
    if (titles.empty()) {
        const std::vector<Card*> largest = largestCards(page, parts.cards);
        const bool stacked = largest.size() == 2 && largest[1]->mapTo(&page, QPoint()).y() >=
                                                        largest[0]->mapTo(&page, largest[0]->rect().bottomLeft()).y();
        cards_.assign(1, largest);
        if (stacked) cards_ = {{largest[0]}, {largest[1]}};
    }
    std::ranges::stable_partition(parts.cards, std::not_fn(isExplicitlyHidden));
    parts.cards.push_back(extra);
    QStringList missing;
    for (const std::vector<std::string>& row : titles) {
        cards_.emplace_back();
        for (const std::string& title : row) {
            const auto found = std::ranges::find(parts.cards, qString(title), &Card::kind);
            if (found == parts.cards.end()) {
                missing << qString(inQuotes(title));
                continue;
            }
            cards_.back().push_back(*found);
            parts.cards.erase(found);
        }
    }
    fields_ = parts.filledFields();
    if (!fields_.empty()) addControls({fields_.begin(), fields_.end()});
    for (size_t i = 0; i < cards_.size(); ++i) addCards(cards_[i], i < step.shares.size() ? step.shares[i] : 1);
    // A token strip that is alone on the stage is enlarged, to be read from the back of a hall.
    for (TokenStrip* strip :
         cards_.size() == 1 && cards_[0].size() == 1 ? findChildren<TokenStrip*>() : QList<TokenStrip*>())
        strip->setZoom(1.25);
    if (!missing.empty())
        column_->addWidget(makeLabel("This view has no card " + missing.join(" or ") + '.', "error", Wrap::Yes));
}

void Stage::showWhole(Page& page) {
    clear();
    page_ = &page;
    loans_.emplace_back(&page);
    column_->addWidget(new FittingScrollArea(wrapLayout(makeRow({&page}))));
    page.show();
}

QStringList Stage::texts() const {
    QStringList typed;
    for (const QLineEdit* field : fields_) typed << field->text();
    return typed;
}

}  // namespace lexiscope
